"""Runs a command, and measures its wall time, its CPU time and its peak memory."""

import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Outside the repository, where `verify` would also ask git for an earlier schema.
WORK = Path(tempfile.gettempdir()) / "contracts-bench"
CONTRACTS = Path(os.environ.get("CONTRACTS_EXECUTABLE", ROOT / ".build/release/contracts"))
ENVIRONMENT = {**os.environ, "NODE_PATH": os.environ.get("NODE_PATH", "") + ":/usr/share/nodejs"}

Command = Sequence[str | Path]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def children_cpu_seconds() -> float:
    """Finer than /usr/bin/time, whose steps of 10 ms are too coarse for a small suite."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command, cwd: Path = WORK, statuses: Sequence[int] = (0,)) -> Run:
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as usage:
        # A child of this process would start with its peak memory, so a small one does the measuring.
        measured: Command = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *command]
        cpu_start = children_cpu_seconds()
        start = time.perf_counter()
        status = subprocess.call(measured, cwd=cwd, stdout=output, stderr=output, env=ENVIRONMENT)
        seconds = time.perf_counter() - start
        cpu_seconds = children_cpu_seconds() - cpu_start
        output.seek(0)
        text = output.read().decode()
        if status not in statuses:
            raise SystemExit(f"{command} ended with status {status}:\n{text[-2000:]}")
        return Run(seconds, cpu_seconds, int(usage.read().split()[-1]) / 1024, text)


def timings(output: str) -> dict[str, float]:
    return {name: float(value) for name, value in re.findall(r"^([a-z ]+): ([\d.]+) ms$", output, re.MULTILINE)}


def expect(result: Run, *phrases: str) -> None:
    """A run that did less than the whole job would give a flattering time."""
    for phrase in phrases:
        if not re.search(rf"\b{re.escape(phrase)}\b", result.output):
            raise SystemExit(f"expected {phrase!r}, but the output ends:\n{result.output[-2000:]}")


def median(runs: Sequence[Run]) -> Run:
    return Run(
        statistics.median(r.seconds for r in runs),
        statistics.median(r.cpu_seconds for r in runs),
        statistics.median(r.megabytes for r in runs),
        runs[-1].output,
    )


def medians(commands: Sequence[Command], rounds: int, statuses: Sequence[int] = (0,)) -> list[Run]:
    """The commands take turns, so that a change in the machine's speed falls on all alike."""
    runs = [[run(command, statuses=statuses) for command in commands] for _ in range(rounds)]
    return [median(own) for own in zip(*runs, strict=True)]
