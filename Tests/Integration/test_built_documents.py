"""A function that builds a document fails exactly when one of its compiled results is invalid."""

import json
import random
import re
import subprocess
from pathlib import Path

import graphql
import pytest
from conftest import seeds
from random_documents import SCHEMA, Function

FUNCTIONS = 150


def is_valid(text, schema):
    # graphql-core takes an empty selection set, which the specification doesn't.
    if re.search(r"{\s*}", text):
        return False
    try:
        return not graphql.validate(schema, graphql.parse(text))
    except graphql.GraphQLSyntaxError:
        return False


def invalid(functions, folder):
    sources = [f"App/{function.name}.swift" for function in functions]
    (folder / "main.swift").write_text("\n".join(function.calls() for function in functions))
    build = ["swiftc", "-suppress-warnings", "-wmo", "main.swift", "App/Mode.swift", *sources, "-o", "build"]
    subprocess.run(build, cwd=folder, check=True, timeout=600)
    output = subprocess.run([folder / "build"], capture_output=True, text=True, check=True, timeout=600).stdout
    schema = graphql.build_schema(SCHEMA)
    results = (line.split(" ", 1) for line in set(output.splitlines()))
    return {name for name, text in results if not is_valid(text, schema)}


@pytest.mark.parametrize("seed", seeds(1))
def test_a_function_fails_exactly_when_one_of_its_results_is_invalid(seed, project):
    rng = random.Random(seed)
    functions = [Function(rng, f"Q{number}") for number in range(FUNCTIONS)]
    project.write({f"App/{function.name}.swift": function.source() for function in functions})
    project.write(
        {
            "App/Mode.swift": "enum Mode: CaseIterable { case one, two, three }",
            "schema.graphql": SCHEMA,
            ".contracts.yml": "sources: [App]",
        }
    )
    expected = invalid(functions, project.folder)
    assert FUNCTIONS / 5 < len(expected) < FUNCTIONS * 4 / 5
    codes = {function.name: set() for function in functions}
    for case in json.loads(project.run("verify", "--format", "json").stdout)["cases"]:
        codes[Path(case["file"]).stem] |= {each["code"] for each in case["findings"] if each["severity"] == "error"}
    assert expected - {name for name in codes if codes[name]} == set()
    assert {name for name in codes if codes[name] - {"unread-source"}} - expected == set()
    assert len({name for name in codes if codes[name]} - expected) <= FUNCTIONS / 30
