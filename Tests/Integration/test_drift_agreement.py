"""On mutated schemas, the three ways to look for drift agree, and miss nothing that graphql-core rejects."""

import json
import random

import graphql as gql
import pytest
from conftest import ROOT, SHOP, Project, seeds
from editable_schema import Schema
from mutants import mutate, used_names

REAL = ROOT.parent / "shared/real"
MUTANTS_PER_LOCK = 6


def read_schema(path):
    if path.suffix != ".json":
        return gql.build_schema(path.read_text(), assume_valid=True)
    reply = json.loads(path.read_text())
    return gql.build_client_schema(reply.get("data", reply))


class App:
    """A schema file, the operations that graphql-core accepts on it, and the app's files as they are written."""

    def __init__(self, schema_file, folder, pattern):
        self.schema_file = schema_file
        self.schema = Schema(read_schema(schema_file))
        self.built = self.schema.build()
        paths = sorted(path for path in folder.glob(pattern) if path.is_file() and path.suffix != ".lock")
        self.files = {f"contracts/{path.relative_to(folder)}": path.read_text() for path in paths}
        texts = [text for path, text in self.files.items() if path.endswith((".graphql", ".gql"))]
        documents = gql.separate_operations(gql.parse("\n".join(texts)))
        self.operations = {name: each for name, each in documents.items() if not gql.validate(self.built, each)}

    def part(self, rng):
        """A few operations and a file of them. In a whole app, one use that is noticed hides another that isn't."""
        names = rng.sample(sorted(self.operations), rng.choice([1, 2, 3]))
        definitions = {gql.print_ast(each) for name in names for each in self.operations[name].definitions}
        return names, {"contracts/app.graphql": "\n".join(sorted(definitions))}


def verify(project, *arguments):
    """The cases that fail, and whether the app is broken: a stub that went stale is nothing that a lock records."""
    result = project.run("verify", "--schema", "new.graphql", "--format", "json", *arguments)
    assert result.returncode in (0, 1), result.stdout + result.stderr
    failed = [case for case in json.loads(result.stdout)["cases"] if case["status"] == "failed"]
    assert result.returncode == bool(failed)
    errors = [each for case in failed for each in case["findings"] if each["severity"] == "error"]
    is_broken = any(each["code"] == "breaking-change" or "path" not in each for each in errors)
    return {(case["kind"], case["name"]) for case in failed}, is_broken


def judge(project, old, rejected):
    """Whether `new.graphql` breaks the app, and how the verdicts on that are wrong."""
    locked, lock_fails = verify(project)
    compared, against_fails = verify(project, "--against", old)
    diff = project.run("diff", "contracts/schema.lock", "new.graphql")
    assert diff.returncode in (0, 1), diff.stdout + diff.stderr
    faults = []
    if not lock_fails == against_fails == bool(diff.returncode):
        faults.append(f"fails with the lock: {lock_fails}, with --against: {against_fails}, in diff: {diff.returncode}")
    if locked != compared:
        faults.append(f"only one of the lock and --against fails {sorted(locked ^ compared)}")
    if missed := [name for name in rejected if ("operation", name) not in locked & compared]:
        faults.append(f"graphql-core rejects {missed}, which verify passes")
    return lock_fails, faults


def check(app, folder, locks):
    """Every fourth lock is of the whole app. A mutant that is misjudged stays in its lock's folder."""
    old = "old" + app.schema_file.suffix
    verdicts, rejections, faults = [], 0, []
    for seed in seeds(locks):
        rng, project = random.Random(seed), Project(folder / str(seed))
        names, files = app.part(rng) if seed % 4 else (list(app.operations), app.files)
        project.write({**files, old: app.schema_file.read_text(), "new.graphql": app.schema.sdl()})
        result = project.run("lock", "--schema", old)
        assert result.returncode == 0, result.stdout + result.stderr
        if seed == 0:
            assert judge(project, old, rejected=[]) == (False, [])

        used = used_names(app.built, [app.operations[name] for name in names])
        for index in range(MUTANTS_PER_LOCK):
            mutant, built = mutate(app.schema, used, rng)
            rejected = [name for name in names if gql.validate(built, app.operations[name])]
            project.write({"new.graphql": mutant.schema.sdl()})
            fails, found = judge(project, old, rejected)
            verdicts.append(fails)
            rejections += bool(rejected)
            if found:
                project.write({f"mutant-{index}.graphql": mutant.schema.sdl()})
                faults.append(f"{project.folder}/mutant-{index}.graphql {mutant.edits}: {'; '.join(found)}")

    print(f"{len(verdicts)} mutants: {sum(verdicts)} fail, and graphql-core rejects an operation on {rejections}")
    assert not faults, "\n".join(faults)
    assert 0.15 < sum(verdicts) / len(verdicts) < 0.85
    # A handful of mutants may all be of kinds that validation can't see.
    assert rejections / len(verdicts) > 0.1 or len(verdicts) < 30


def test_verdicts_agree_on_the_example(tmp_path):
    check(App(ROOT / "schema/schema.graphql", ROOT / "contracts", "**/*"), tmp_path, locks=5)


def test_verdicts_agree_on_a_schema_with_every_feature(tmp_path):
    check(App(SHOP / "schema.graphql", SHOP, "operations.graphql"), tmp_path, locks=16)


def test_verdicts_agree_when_the_old_introspection_lacks_one_of(project):
    sdl = "type Query { find(by: Key): Int } input Key @oneOf { id: ID, isbn: String }"
    old = gql.graphql_sync(gql.build_schema(sdl), gql.get_introspection_query()).formatted
    assert not any("isOneOf" in each for each in old["data"]["__schema"]["types"])
    operation = "query Find($key: Key) { find(by: $key) }"
    project.write({"old.json": json.dumps(old), "new.graphql": sdl, "contracts/app.graphql": operation})
    assert project.run("lock", "--schema", "old.json").returncode == 0
    _, faults = judge(project, "old.json", rejected=[])
    assert faults == []


@pytest.mark.skipif(not REAL.is_dir(), reason="../shared/real is absent")
@pytest.mark.parametrize(
    ("schema", "locks"),
    [
        ("apollo-ios-animals/schema.graphqls", 3),
        ("apollo-ios-starwars/schema.json", 3),
        ("apollo-kotlin-starwars/schema.graphqls", 3),
        ("appsync/schema.json", 3),
        ("pocket-ios/schema.graphqls", 3),
        ("githawk/schema.json", 1),
    ],
)
def test_verdicts_agree_on_a_real_app(tmp_path, schema, locks):
    check(App(REAL / schema, (REAL / schema).parent / "operations", "**/*"), tmp_path, locks)
