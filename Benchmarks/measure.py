"""Runs a command, and measures its wall time and its peak memory."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / ".build/bench"
CONTRACTS = Path(os.environ.get("CONTRACTS_EXECUTABLE", ROOT / ".build/release/contracts"))

Command = Sequence[str | Path]


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: Command, cwd: Path = WORK, statuses: Sequence[int] = (0,)) -> Run:
    environment = {**os.environ, "NODE_PATH": os.environ.get("NODE_PATH", "") + ":/usr/share/nodejs"}
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as usage:
        # A child of this process would start with its peak memory, so a small one does the measuring.
        measured: Command = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *command]
        start = time.perf_counter()
        status = subprocess.call(measured, cwd=cwd, stdout=output, stderr=output, env=environment)
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read().decode()
        if status not in statuses:
            raise SystemExit(f"{command} ended with status {status}:\n{text[-2000:]}")
        return Run(seconds, int(usage.read().split()[-1]) / 1024, text)


def medians(commands: Sequence[Command], rounds: int) -> list[Run]:
    """The commands take turns, so that a change in the machine's speed falls on all alike."""
    runs = [[run(command) for command in commands] for _ in range(rounds)]
    return [
        Run(statistics.median(r.seconds for r in own), statistics.median(r.megabytes for r in own), own[-1].output)
        for own in zip(*runs, strict=True)
    ]
