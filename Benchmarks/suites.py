"""Makes the schemas and suites that the benchmark runs on, and keeps them in a temporary folder."""

import hashlib
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

from measure import CONTRACTS, WORK, run


def generated_schema() -> Path:
    """A schema about as large as GitHub's: 1,000 object types, with interfaces, unions, enums and descriptions."""
    rng = random.Random(1)
    about = '"""\nWhat this stands for, told at about the length that real schemas use.\n"""\n'

    def fields(count: int) -> str:
        lines = []
        for index in range(count):
            kinds = ["String", "String!", "Int!", "Boolean!", "DateTime", f"Kind{rng.randrange(100)}"]
            kinds += [f"Thing{rng.randrange(1000)}", f"[Thing{rng.randrange(1000)}!]!", f"Either{rng.randrange(40)}"]
            arguments = rng.choice(["", "", "", "(first: Int, after: String)", "(id: ID!)"])
            lines.append(f"{about}field{index}{arguments}: {rng.choice(kinds)}\n")
        return "".join(lines)

    parts = ["scalar DateTime", "interface Node { id: ID! }", f"type Query {{\nnode(id: ID!): Node\n{fields(60)}}}"]
    parts += [f"{about}type Thing{n} implements Node {{\nid: ID!\n{fields(rng.randint(4, 18))}}}" for n in range(1000)]
    parts += [f"enum Kind{n} {{ FIRST SECOND THIRD }}" for n in range(100)]
    parts += [f"union Either{n} = Thing{n} | Thing{n + 100} | Thing{n + 200}" for n in range(40)]
    path = WORK / "generated.graphql"
    path.write_text("\n\n".join(parts))
    return path


def changed(sdl: str) -> str:
    """One enum in ten gains a value, and one in a hundred of the fields that were never null may be null."""
    rng = random.Random(1)
    sdl = re.sub(r"(?m)^enum \w+[^{]*\{", lambda it: it[0] + (" NEWCOMER" if rng.random() < 0.1 else ""), sdl)
    return re.sub(r"(?m)^(  \w+: \w+)!$", lambda it: it[1] if rng.random() < 0.01 else it[0], sdl)


def workload(schema: Path, count: int) -> Path:
    folder = WORK / f"{hashlib.sha256(schema.read_bytes()).hexdigest()[:8]}-{count}"
    if not folder.exists():
        script, partial = Path(__file__).with_name("workload.py"), folder.with_suffix(".partial")
        subprocess.run([sys.executable, script, schema, partial, str(count)], check=True)
        partial.rename(folder)
    return folder


def locked(schema: Path, count: int) -> Path:
    """A workload as a team keeps it: in `contracts`, with a lock. `changed.graphql` is a later schema."""
    suite = workload(schema, count)
    app = suite.with_name(f"{suite.name}-locked")
    if not app.exists():
        shutil.copytree(suite, app / "contracts")
    (app / "changed.graphql").write_text(changed(schema.read_text()))
    run([CONTRACTS, "lock", "--schema", schema], cwd=app)
    return app


def repeated(base: Path, shape: str, count: int) -> Path:
    """A suite of `count` contracts, made of renamed copies of those in `base`.

    "mixed" keeps both kinds; "anonymous" keeps the query selectors, with no names; "one-file" keeps those that have
    body files, since 100,000 inline bodies would be past the limit on a file's size.
    """
    folder = WORK / f"{base.name}-{shape}-{count}"
    if folder.exists():
        return folder
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    (partial / "operations").mkdir(parents=True)
    (partial / "bodies").symlink_to(base / "bodies")
    files, written = sorted(base.glob("*.yaml")), 0
    for index in range(count):
        source, prefix = files[index % len(files)], f"Copy{index // len(files)}Case"

        def renamed(text: str, prefix: str = prefix) -> str:
            return re.sub(r"(?<!bodies/)Case(?=\d)", prefix, text)

        entries = re.split(r"^(?=- name:)", source.read_text(), flags=re.MULTILINE)[1:]
        entries = {"mixed": entries, "anonymous": entries[1::2], "one-file": entries[::2]}[shape]
        text = "".join(entries)
        if shape == "anonymous":
            text = re.sub(r"(query|mutation) Case\d+", r"\1", text)
        else:
            operations = (base / "operations" / source.with_suffix(".graphql").name).read_text()
            (partial / f"operations/{index}.graphql").write_text(renamed(operations))
        with (partial / ("all.yaml" if shape == "one-file" else f"{index}.yaml")).open("a") as file:
            file.write(renamed(text))
        written += len(entries)
        if written >= count:
            break
    partial.rename(folder)
    return folder
