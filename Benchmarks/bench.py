#!/usr/bin/env python3
"""Measures `contracts` against gqlparser and graphql-js. Only ratios within one run mean anything."""

import argparse
import json
import os
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

import growth
import limits
import models
import pairing
import reach
import releases
import server
import sources
import suites
from measure import CONTRACTS, ROOT, WORK, Command, Run, expect, median, medians, run, timings

HERE = ROOT / "Benchmarks"
FIRST_RELEASE = "c2fd2d6"


def verify(schema: Path, suite: Path, *flags: str) -> Command:
    return [CONTRACTS, "verify", suite, "--schema", schema, "--timings", *flags]


def speed(schema: Path) -> None:
    native = WORK / "native-peer"
    run(["env", "GO111MODULE=off", "GOPATH=/usr/share/gocode", "go", "build", "-o", native, HERE / "peer.go"])
    for count, rounds in ((10, 15), (1_000, 7), (10_000, 5)):
        app = suites.locked(schema, count)
        ours: Command = [CONTRACTS, "verify", "--directory", app, "--timings", "--schema"]
        commands: dict[str, Command] = {
            "verify": [*ours, schema],
            "verify, with a changed schema": [*ours, app / "changed.graphql"],
            "gqlparser": [native, schema, app / "contracts"],
            "graphql-js": ["node", HERE / "peer.js", schema, app / "contracts"],
        }
        results = dict(zip(commands, medians(list(commands.values()), rounds, statuses=(0, 1)), strict=True))
        own = results["verify"]
        for name in ("verify", "gqlparser", "graphql-js"):
            expect(results[name], "0 failed")
        print(f"{count:,} contracts: " + ", ".join(f"{name} {ms:.0f} ms" for name, ms in timings(own.output).items()))
        for name, it in results.items():
            print(f"  {name}: {it.seconds:.3f} s and {it.megabytes:.0f} MB, {it.seconds / own.seconds:.2f}x as long")


def cores(schema: Path) -> None:
    command = verify(schema, suites.workload(schema, 10_000))
    first, second = sorted(os.sched_getaffinity(0))[:2]
    one, two = medians([["taskset", "-c", chosen, *command] for chosen in (f"{first}", f"{first},{second}")], 7)
    print(f"10,000 contracts: two cores are {one.seconds / two.seconds:.2f}x as fast as one ({one.seconds:.2f} s)")


def stages(schema: Path) -> None:
    suite, operations = suites.workload(schema, 10_000), 5_000
    loads, validations = [], []
    for _ in range(5):
        ours = timings(run(verify(schema, suite / "operations", "--jobs", "1")).output)
        peer = json.loads(run(["node", HERE / "stages.js", schema, suite]).output)
        loads.append((ours["load schema"] + ours["validate schema"], peer["load"]))
        validations.append((ours["load operations"] + ours["validate operations"], peer["operations"]))
    for name, pairs, scale, unit in (
        ("Load and validate the schema", loads, 1, "ms"),
        ("Parse and validate one operation", validations, 1000 / operations, "µs"),
    ):
        own, other = (statistics.median(column) * scale for column in zip(*pairs, strict=True))
        print(f"{name}, on one thread: {other / own:.1f}x as fast ({own:.0f} {unit}, against {other:.0f} {unit})")


def scaling(schema: Path) -> None:
    base = suites.workload(schema, 10_000)
    for shape in ("mixed", "anonymous", "one-file"):
        small, large = medians([verify(schema, suites.repeated(base, shape, n)) for n in (10_000, 100_000)], 3)
        print(
            f"100,000 contracts, {shape}: {large.seconds / small.seconds:.1f}x the time of 10,000 "
            f"({large.seconds:.1f} s and {large.megabytes:.0f} MB)"
        )


def large_inputs(_: Path) -> None:
    folder = WORK / "limits"
    for name, files in limits.projects():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "contracts").mkdir(parents=True)
        for path, text in files.items():
            (folder / path).write_text(text)
        result = run([CONTRACTS, "verify"], cwd=folder, statuses=(0, 1))
        print(f"{name}: {result.seconds:.2f} s and {result.megabytes:.0f} MB")


def library(schema: Path) -> None:
    run(["swift", "build", "--package-path", HERE / "Library", "--scratch-path", WORK / "library"])
    print(run([WORK / "library/debug/LibraryBenchmark", schema]).output, end="")


def first_build(_: Path) -> None:
    earlier, scratch = WORK / FIRST_RELEASE, WORK / "first-build"
    earlier.mkdir(exist_ok=True)
    run(["git", "-C", ROOT, "archive", "--output", WORK / "earlier.tar", FIRST_RELEASE])
    run(["tar", "-xf", WORK / "earlier.tar", "-C", earlier])

    def build(package: Path) -> Run:
        shutil.rmtree(scratch, ignore_errors=True)
        return run(["swift", "build", "--scratch-path", scratch, "--target", "GraphQLContractsTesting"], cwd=package)

    rounds = [(build(ROOT), build(earlier)) for _ in range(3)]
    own, other = (median(column).seconds for column in zip(*rounds, strict=True))
    print(f"A clean debug build of both libraries: {own:.0f} s, {own / other:.2f}x as long as at {FIRST_RELEASE}")


PARTS: dict[str, Callable[[Path], None]] = {
    "speed": speed,
    "cores": cores,
    "stages": stages,
    "server": server.throughput,
    "memory": server.memory,
    "subscriptions": server.subscriptions,
    "scaling": scaling,
    "growth": growth.growth,
    "limits": large_inputs,
    "library": library,
    "build": first_build,
    "sources": sources.against_grep,
    "models": models.against_grep,
    "reach": reach.measure,
    "releases": releases.measure,
    "pairing": pairing.growth,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--schema", type=Path, help="SDL; the default is a generated one")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: the first six")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    WORK.mkdir(parents=True, exist_ok=True)
    chosen = arguments.schema.resolve() if arguments.schema else suites.generated_schema()
    for part in arguments.parts or list(PARTS)[:6]:
        PARTS[part](chosen)
