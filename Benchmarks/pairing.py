"""Measures how pairing grows with the number of fixtures, when every operation has the same root field."""

import itertools
import json
import random
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import CONTRACTS, WORK, Run, expect, median, run

SMALL, LARGE = 200, 2_000
ROUNDS = 5
KEYS = [f"field{n}" for n in range(14)]
SCHEMA = f"type Query {{ book(id: ID!): Book }}\ntype Book {{ {' '.join(f'{key}: String' for key in KEYS)} }}\n"


@dataclass
class Pair:
    selections: list[str]
    reply_keys: list[str]
    stale: bool = False


@dataclass
class Project:
    folder: Path
    pairs: list[Pair]


def own_keys(count: int) -> list[Pair]:
    """The keys are aliases, so that the schema is the same at every size."""
    return [Pair([*KEYS[:6], f"own{n}: {KEYS[6]}"], [*KEYS[:6], f"own{n}"]) for n in range(count)]


def shared_keys(count: int) -> list[Pair]:
    """Each operation selects a different half of the keys, so no one key narrows the search by more than half."""
    halves = random.Random(1).sample(list(itertools.combinations(KEYS, len(KEYS) // 2)), count)
    return [
        Pair(list(keys), [*keys[:-1], "retired"], stale=True) if n % 10 == 0 else Pair(list(keys), list(keys))
        for n, keys in enumerate(halves)
    ]


SHAPES: dict[str, Callable[[int], list[Pair]]] = {"own-keys": own_keys, "shared-keys": shared_keys}


def project(shape: str, count: int) -> Project:
    folder, pairs = WORK / f"pairing-{shape}-{count}", SHAPES[shape](count)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "Tests/Fixtures").mkdir(parents=True)
    (folder / "schema.graphql").write_text(SCHEMA)
    operations = [f"query Book{n} {{ book(id: 1) {{ {' '.join(p.selections)} }} }}\n" for n, p in enumerate(pairs)]
    (folder / "app.graphql").write_text("".join(operations))
    # Shuffled, so that neither a fixture's name nor its place gives its operation away.
    for n, pair in enumerate(random.Random(2).sample(pairs, count)):
        body = {"data": {"book": dict.fromkeys(pair.reply_keys, "text")}}
        (folder / f"Tests/Fixtures/reply-{n}.json").write_text(json.dumps(body, indent=2))
    return Project(folder, pairs)


def init(project: Project) -> Run:
    count = len(project.pairs)
    (project.folder / ".contracts.yml").unlink(missing_ok=True)
    result = run([CONTRACTS, "init"], cwd=project.folder)
    expect(result, f"Found {count} operations and {count} fixtures")
    return result


def verify(project: Project) -> Run:
    count, stale = len(project.pairs), sum(pair.stale for pair in project.pairs)
    result = run([CONTRACTS, "verify"], cwd=project.folder, statuses=(1 if stale else 0,))
    expect(
        result,
        f"Checked {count} operations and {count} contracts: {count} against an operation",
        f"{2 * count - stale} passed, {stale} failed, 0 skipped",
    )
    return result


def growth(_: Path) -> None:
    for shape in SHAPES:
        projects = [project(shape, count) for count in (SMALL, LARGE)]
        # `init` comes first, since it writes the configuration that `verify` reads.
        for command in (init, verify):
            rounds = [[command(each) for each in projects] for _ in range(ROUNDS)]
            small, large = (median(runs).cpu_seconds for runs in zip(*rounds, strict=True))
            print(
                f"{LARGE:,} fixtures, {shape}, {command.__name__}: {large / small:.1f}x the CPU time of {SMALL} "
                f"({large:.3f} s, against {small:.3f} s)"
            )
