"""The line that shows a slow command to be at work."""

import os
import pty
import re
import subprocess

from conftest import COMMAND


def test_a_slow_command_says_that_it_is_running_and_then_erases_that():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [COMMAND, "schema", "/dev/stdin"],
        env={**os.environ, "TERM": "xterm"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=terminal,
    )
    shown = os.read(screen, 1000)
    printed, _ = process.communicate(b"type Query { a: Int }", timeout=60)
    os.write(terminal, b"end")
    while not shown.endswith(b"end"):
        shown += os.read(screen, 1000)
    assert b"type Query" in printed
    assert re.fullmatch(rb"(\rRunning contracts schema, \d+ s)+\r +\rend", shown)
