"""Tab, in real shells."""

import os
import pty
import re
import select
import subprocess

import pytest
from conftest import COMMAND

# Each has a key that prints the line as it then stands.
SETUP = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        """eval "$(contracts completions bash)"; bind -x '"\\C-t": echo "<<$READLINE_LINE>>"'""",
    ),
    "zsh": (
        ["zsh", "-f"],
        """autoload -Uz compinit; compinit -u -D; eval "$(contracts completions zsh)"; """
        """show() { echo "<<$BUFFER>>" }; zle -N show; bindkey '^T' show""",
    ),
}

CASES = [
    ("veri", "verify"),
    ("--vers", "--version"),
    ("help cove", "help coverage"),
    ("verify --write-b", "verify --write-baseline"),
    ("verify --format git", "verify --format github"),
    ("verify --format=j", "verify --format=json"),
    ("verify --strict --schema lib", "verify --strict --schema library.graphql"),
    ("verify lib", "verify library.graphql"),
    ("verify --directory l", "verify --directory lists/"),
    ("verify --filter lib", "verify --filter lib"),
    ("coverage --format git", "coverage --format git"),
    ("lock --stri", "lock --stri"),
    ("completions z", "completions zsh"),
]


@pytest.fixture
def options(project):
    project.write({"library.graphql": "", "lists/a.yaml": "", ".bin/empty": ""})
    (project.folder / ".bin/contracts").symlink_to(COMMAND)
    path = f"{project.folder}/.bin:{os.environ['PATH']}"
    return {"cwd": project.folder, "env": {"PATH": path, "HOME": str(project.folder), "TERM": "vt100"}}


def wait_for(pattern, terminal):
    seen = ""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096).decode(errors="replace")
    return found


@pytest.mark.parametrize("shell", SETUP)
@pytest.mark.parametrize(("typed", "completed"), CASES)
def test_tab_completes_the_line(options, shell, typed, completed):
    command, setup = SETUP[shell]
    ours, theirs = pty.openpty()
    process = subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs, **options)
    try:
        os.write(ours, f"{setup}; PS1=ready$((1 + 1))\n".encode())
        wait_for("ready2", ours)
        os.write(ours, f"contracts {typed}\t\x14".encode())
        assert wait_for("<<contracts (.*?)>>", ours)[1].rstrip(" =") == completed
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(("typed", "completed"), CASES)
def test_fish_offers_the_same(options, typed, completed):
    script = f"contracts completions fish | source; complete -C 'contracts {typed}'"
    offers = [
        line.split("\t")[0]
        for line in subprocess.check_output(["fish", "-c", script], text=True, **options).splitlines()
    ]
    assert offers[:1] == ([] if typed == completed else completed.split()[-1:])
