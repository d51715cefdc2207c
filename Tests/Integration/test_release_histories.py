"""In random histories, a release fails just when its checkout does, and whenever graphql-core rejects an operation."""

import json
import random
import re

import graphql as gql
import pytest
import random_models
from conftest import Project, seeds
from editable_schema import Schema
from mutants import mutate, used_names
from test_drift_agreement import SHOP, App

TAGS = 5
FUTURES = 4


def broken_releases(project, schema):
    """The operations that `diff`, `releases` and `verify` all say that the schema breaks, by release."""
    table = project.run("releases", schema, "--format", "json")
    assert table.returncode in (0, 1), table.stdout + table.stderr
    rows = [row for row in json.loads(table.stdout)["releases"] if "file" in row]
    broken = {row["name"]: set(row["results"][0]["operations"]) for row in rows}
    names = {name for name, operations in broken.items() if operations}

    diff = project.run("diff", "contracts/releases", schema, "--format", "json")
    changes = [change for change in json.loads(diff.stdout)["changes"] if change["severity"] == "breaking"]
    assert ({name for change in changes for name in change["releases"]}, diff.returncode) == (names, bool(names))
    failed = [case for case in project.cases("--schema", schema, kind="release").values() if case["status"] == "failed"]
    assert {name for case in failed for name in case["releases"]} == names
    return broken


def checked_out(project, tag):
    checkout = Project(project.folder.parent / tag)
    project.git("worktree", "add", "--detach", checkout.folder, tag)
    return checkout


def failures(checkout, schema):
    """The operations that fail in a checkout, or whose models do. Each model is nested in its operation's namesake."""
    result = checkout.run("verify", "--schema", schema, "--against", "schema.graphql", "--format", "json")
    assert result.returncode in (0, 1), result.stdout + result.stderr
    return {case["name"].split(".")[0] for case in json.loads(result.stdout)["cases"] if case["status"] == "failed"}


def check(project, schemas, documents, futures):
    """`documents` has each tag's valid operations, and `schemas` each tag's schema. Returns the verdicts."""
    result = project.run("lock", "--release", "git:v*")
    assert result.returncode == 0, result.stdout + result.stderr
    checkouts = {tag: checked_out(project, tag) for tag in documents}
    always = {tag: failures(checkout, "schema.graphql") for tag, checkout in checkouts.items()}
    verdicts = []
    for index, schema in enumerate([*schemas, *futures]):
        path = project.folder.parent / f"schema-{index}.graphql"
        path.write_text(schema.sdl())
        built, broken = schema.build(), broken_releases(project, path)
        for tag, checkout in checkouts.items():
            assert broken[tag] - always[tag] == failures(checkout, path) - always[tag], f"{tag} against {path}"
            assert {name for name, each in documents[tag].items() if gql.validate(built, each)} <= broken[tag]
            assert "Invalid" not in broken[tag]
            if schema is schemas[int(tag[3:])]:
                assert broken[tag] == set()
            verdicts.append(bool(broken[tag]))
    return verdicts


def tag(project, number, files):
    project.git("rm", "-rq", "--ignore-unmatch", ".")
    project.write(files)
    project.commit()
    project.git("tag", f"v1.{number}")
    return f"v1.{number}"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "app")
    project.folder.mkdir()
    project.git("init")
    return project


@pytest.mark.parametrize("seed", seeds(6))
def test_histories_of_operations(project, seed):
    rng, app = random.Random(seed), App(SHOP / "schema.graphql", SHOP, "operations.graphql")
    schema, built, schemas, documents = app.schema, app.built, [], {}
    used = used_names(app.built, list(app.operations.values()))
    for number in range(TAGS):
        if number and rng.random() < 0.7:
            mutant, built = mutate(schema, used, rng)
            schema = mutant.schema
        valid = sorted(name for name, each in app.operations.items() if not gql.validate(built, each))
        chosen = {name: app.operations[name] for name in rng.sample(valid, min(len(valid), rng.randint(2, 6)))}
        definitions = {gql.print_ast(each) for document in chosen.values() for each in document.definitions}
        if rng.random() < 0.25:
            definitions.add("query Invalid { neverThere }")
        files = {"schema.graphql": schema.sdl(), f"contracts/{number}.graphql": "\n".join(sorted(definitions))}
        schemas.append(schema)
        documents[tag(project, number, files)] = chosen
    used = used_names(app.built, [each for chosen in documents.values() for each in chosen.values()])
    verdicts = check(project, schemas, documents, [mutate(schema, used, rng)[0].schema for _ in range(FUTURES)])
    print(f"{sum(verdicts)} of {len(verdicts)} verdicts are breaks")


def reply_change(sdl, rng):
    """A change that leaves the operations valid, so that only their models can tell whether it breaks them."""
    field = rng.choice(re.findall(r"\w+: [\w\[\]!]+", sdl[sdl.index("type ") :]))
    name, type_ = field.split(": ")
    leaf = rng.choice(["ID", "String", "Int", "Float", "Boolean", "Genre"])
    edits = [
        (field, f"{name}: {type_.removesuffix('!')}"),
        (field, f"{name}: {type_.replace('!]', ']')}"),
        (field, f"{name}: {type_.removesuffix('!')}!"),
        (field, f"{name}: {re.sub('ID|String|Int|Float|Boolean|Genre', leaf, type_)}"),
        (field, f"{name}: [{type_}]"),
        ("enum Genre {", f"enum Genre {{ NEW{rng.randrange(1000)}"),
        ("union Found =", f"type T{(n := rng.randrange(1000))} {{ id: ID! }} union Found = T{n} |"),
        ("interface Node", f"type N{n} implements Node {{ id: ID! }} interface Node"),
    ]
    edited = sdl.replace(*rng.choice(edits), 1)
    schema = Schema(gql.build_schema(edited, assume_valid=True))
    return edited if edited != sdl and schema.build() else reply_change(sdl, rng)


@pytest.mark.parametrize("seed", seeds(4))
def test_histories_of_models(project, seed):
    rng, sdl, documents = random.Random(seed), random_models.SCHEMA, {}
    pool = [random_models.Case(rng, f"Op{n}") for n in range(30)]
    support = "struct Envelope<T: Decodable>: Decodable { let data: T }\ntypealias List<T> = [T]\n"
    schemas = []
    for number in range(3):
        sdl = reply_change(sdl, rng) if number else sdl
        schemas.append(Schema(gql.build_schema(sdl)))
        files = {f"Sources/{case.name}.swift": case.source() for case in rng.sample(pool, 20)}
        files |= {"Sources/Support.swift": support, ".contracts.yml": "sources: Sources"}
        documents[tag(project, number, files | {"schema.graphql": schemas[-1].sdl()})] = {}
    futures = [Schema(gql.build_schema(reply_change(reply_change(sdl, rng), rng))) for _ in range(2 * FUTURES)]
    verdicts = check(project, schemas, documents, futures)
    assert 0 < sum(verdicts) < len(verdicts)
