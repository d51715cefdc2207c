"""A hundred releases against one."""

import re
import shutil
from pathlib import Path

from measure import CONTRACTS, WORK, Command, expect, medians, run
from suites import changed
from workload import Generator, load_schema

RELEASES = 100
SHARED = 270
OWN = 30
ROUNDS = 21


def write_apps(schema: Path) -> tuple[Path, Path]:
    """One app twice: with its last release alone, and with all. A tenth of each release is its own."""
    one, many = WORK / "one-release", WORK / "many-releases"
    for folder in (one, many):
        shutil.rmtree(folder, ignore_errors=True)
    (many / "contracts").mkdir(parents=True)
    shutil.copy(schema, many / "schema.graphql")
    (many / "changed.graphql").write_text(changed(schema.read_text()))
    generator = Generator(load_schema(schema), seed=1)
    (many / "contracts/shared.graphql").write_text("".join(generator.case(f"Op{n}").document for n in range(SHARED)))
    for release in range(RELEASES):
        own = "".join(generator.case(f"Op{release}x{n}").document for n in range(OWN))
        (many / "contracts/own.graphql").write_text(own)
        expect(run([CONTRACTS, "lock", "--release", f"1.{release}"], cwd=many), f"{SHARED + OWN} operations")
    run([CONTRACTS, "lock"], cwd=many)
    shutil.copytree(many, one, ignore=lambda _, names: [n for n in names if re.fullmatch(r"1\.(?!99)\d+\.lock", n)])
    return one, many


def measure(schema: Path) -> None:
    folders = write_apps(schema)
    commands: dict[str, Command] = {
        "verify, the same schema": ["verify"],
        "verify, a changed schema": ["verify", "--schema", "changed.graphql"],
        "diff, the same schema": ["diff", "contracts/releases", "schema.graphql"],
        "diff, a changed schema": ["diff", "contracts/releases", "changed.graphql"],
    }
    for name, words in commands.items():
        statuses = (1,) if "changed" in name else (0,)
        one, many = medians([[CONTRACTS, *words, "--directory", folder] for folder in folders], ROUNDS, statuses)
        expect(many, f"Of {RELEASES} releases")
        print(
            f"{name}: {RELEASES} releases take {many.seconds / one.seconds:.1f}x the time of one "
            f"({many.seconds * 1000:.0f} ms and {many.megabytes:.0f} MB, against {one.seconds * 1000:.0f} ms)"
        )
