"""Documents that code puts together, and large HAR files."""

import base64
import json
import os
import shutil
from pathlib import Path

from measure import CONTRACTS, WORK, Run, expect, median, run

SCHEMA = "type Query { book: Book } type Book { id: ID! title: String! }"
BRANCHES = 30
ROUNDS = 15


def write(name: str, files: dict[str, str]) -> Path:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path, text in (files | {"schema.graphql": SCHEMA}).items():
        (folder / path).write_text(text)
    return folder


def branches() -> None:
    """One function that may add each of 30 fields, against 30 documents of those fields."""
    fields = [f" f{n}: title" for n in range(BRANCHES)]
    lines = "".join(f'if on[{n}] {{ text += "{field}" }}\n' for n, field in enumerate(fields))
    built = f'func make(_ on: [Bool]) -> String {{ var text = "query Q {{ book {{ id"\n{lines}return text + " }} }}" }}'
    written = "".join(f'let q{n} = "query Q{n} {{ book {{ id{"".join(fields)} }} }}"\n' for n in range(BRANCHES))
    folders = [write("built", {"App.swift": built}), write("written", {"App.swift": written})]
    runs: list[list[Run]] = [[], []]
    for _ in range(ROUNDS):
        for results, folder in zip(runs, folders, strict=True):
            results.append(run([CONTRACTS, "verify", "--sources", "App.swift"], cwd=folder))
            expect(results[-1], "0 failed")
    one, many = (median(results).seconds for results in runs)
    print(f"{BRANCHES} branches: {one / many:.2f}x the time of {BRANCHES} documents ({one * 1000:.0f} ms)")


def har() -> None:
    """A hundred exchanges among 60 MB of images."""

    def entry(request: dict[str, object], content: dict[str, str]) -> dict[str, object]:
        return {"request": request, "response": {"status": 200, "content": content}}

    query = {"mimeType": "application/json", "text": json.dumps({"query": "query Q { book { id } }"})}
    reply = {"text": json.dumps({"data": {"book": {"id": "1"}}})}
    entries = []
    for _ in range(100):
        image = {"encoding": "base64", "text": base64.b64encode(os.urandom(450_000)).decode()}
        entries.append(entry({"method": "GET", "url": "http://127.0.0.1/cover.png"}, image))
        entries.append(entry({"method": "POST", "url": "http://127.0.0.1/graphql", "postData": query}, reply))
    text = json.dumps({"log": {"entries": entries}})
    result = run([CONTRACTS, "verify", "--fixtures", "app.har"], cwd=write("har", {"app.har": text}))
    expect(result, "100 passed")
    print(f"a HAR file of {len(text) / 1e6:.0f} MB: {result.seconds:.2f} s and {result.megabytes:.0f} MB")


def measure(_: Path) -> None:
    branches()
    har()
