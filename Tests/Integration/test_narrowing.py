"""A PATH, a filter or a shard chooses cases, and never changes a case's verdict."""

import json
import os
import random
from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

import pytest
import yaml
from conftest import seeds
from executed import SDL, Operation, holder

FOLDERS = ["contracts", "contracts/home", "contracts/home/feed", "contracts/search"]
SHARED_FRAGMENT = "fragment Shared on Character { name }"
HERO = {"data": {"hero": {"name": "Leia"}}}

# Each is right or wrong only in the light of another file.
DEPENDENT_DEFINITIONS = [
    "query Hero { hero { id } }",
    "fragment Shared on Character { id }",
    "query Lost { hero { ...Missing } }",
    "query Invalid { hero { ...Shared age } }",
    "query Conflict { hero { ...Shared name: id } }",
    "fragment Unused on Ship { length }",
    "fragment UnusedAndInvalid on Ship { width }",
    "query { flag }",
    "query Unreadable { hero {",
]
DEPENDENT_SELECTORS = [
    {"operations": "Hero"},
    {"operations": "Hero"},
    {"operations": ["Hero", "Villain"]},
    {"operations": "Invalid"},
    {"operations": "Late"},
    {"operations": "Nowhere"},
    {"query": "{ hero { name } }"},
    {"query": "{ hero { ...Shared } }"},
    {"query": "{ human { rank } }"},
]
DRIFT = [
    ("count: Int!", "count: Int"),
    ("job: String!", "job: String"),
    (", length: Float", ""),
    ("rank: Int", "rank: Int!"),
    ("THIRD", "THIRD FOURTH"),
    ("flag: Boolean!", "flag: Boolean! @deprecated"),
]


class RandomProject:
    """The files of a sound app when it was locked, and the files that have been added or changed since."""

    def __init__(self, rng):
        self.random = rng
        self.is_configured = rng.random() < 0.5
        self.operation_folders = FOLDERS + (["app", "app/screens"] if self.is_configured else [])
        self.locked, self.since = {"schema.graphql": SDL}, {}
        if self.is_configured:
            rules = rng.choice([{}, {"unselected-field": "error"}, {"null-value": "warning"}])
            self.locked[".contracts.yml"] = json.dumps({"operations": ["app"], "rules": rules})
            self.locked["app/flag.graphql"] = "query Flag { flag }\n"

        operations = [Operation(f"Q{index}", rng.random(), defers=False) for index in range(4)]
        definitions = [line for each in operations for line in each.text.splitlines()]
        shared = ["query Hero { hero { ...Shared } }", "query Villain { hero { ...Shared id } }", SHARED_FRAGMENT]
        for definition in definitions + shared:
            path = f"{rng.choice(self.operation_folders)}/{rng.choice('ab')}.graphql"
            self.locked[path] = self.locked.get(path, "") + definition + "\n"

        late = ["query Late { human { ship { pilot { rank } } } }", *rng.sample(DEPENDENT_DEFINITIONS, 2)]
        for index, definition in enumerate(late):
            self.since[f"{rng.choice(self.operation_folders)}/late{index}.graphql"] = definition + "\n"
        self.since["schema.graphql"] = SDL.replace(*rng.choice(DRIFT))
        self.add_contracts(operations)

    def reply(self, operation):
        body, sites = operation.execute(self.random.choice(operation.choices()), deferring=False)
        site = self.random.choice(sites)
        if self.random.random() < 0.3:
            holder(body, site.path)[self.random.choice([site.path[-1], "name", "zzz"])] = None
        return body

    def add_contracts(self, operations):
        rng = self.random
        stubs = [({"operations": each.name}, self.reply(each)) for each in operations]
        stubs += [(selector, HERO) for selector in rng.sample(DEPENDENT_SELECTORS, 5)]
        files = {}
        for index, (selector, reply) in enumerate(stubs):
            body_file = f"contracts/bodies/{index}.{rng.choice(['json', 'yaml'])}"
            for twin in range(rng.choice([1, 2])):
                path = f"{rng.choice(FOLDERS)}/{rng.choice('cd')}.yaml"
                body = {"json": reply}
                if rng.random() < 0.6:
                    self.since[body_file] = json.dumps(reply)
                    body = {"file": relative(body_file, path)}
                contract = {"name": f"Stub {index}.{twin}", "graphQL": selector, "response": {"body": body}}
                if rng.random() < 0.5:
                    contract["scenario"] = contract["name"]
                if rng.random() < 0.1:
                    contract["unchecked"] = "is broken on purpose"
                files.setdefault(path, []).append(contract)

        paths = rng.sample(sorted(files), len(files))
        for index, path in enumerate(paths[1:], start=1):
            if rng.random() < 0.35:
                includer = rng.choice(paths[:index])
                files[includer].insert(rng.randrange(len(files[includer]) + 1), relative(path, includer))
        self.since |= {path: yaml.safe_dump(json.loads(json.dumps(items))) for path, items in files.items()}
        if rng.random() < 0.3:
            self.since[f"{rng.choice(FOLDERS)}/broken.yaml"] = rng.choice(["- [", "- absent.yaml", "graphQl: {}"])

    def paths(self):
        """Every file of operations or contracts, and every folder above one."""
        files = [path for path in self.locked | self.since if "/" in path and "/bodies/" not in path]
        return sorted({*files, *(str(folder) for path in files for folder in PurePosixPath(path).parents[:-1])})


def relative(path, to_file):
    return os.path.relpath(path, os.path.dirname(to_file))


class Verdict(NamedTuple):
    kind: str
    name: str
    file: str
    line: int
    status: str
    checked_against: str
    findings: tuple


def verdicts(project, *arguments):
    result = project.run("verify", "--format", "json", *arguments)
    if result.returncode == 2:
        return Counter()
    cases = json.loads(result.stdout)["cases"]
    assert result.returncode == any(case["status"] == "failed" for case in cases), arguments
    return Counter(
        Verdict(
            *(case.get(key) for key in ("kind", "name", "file", "line", "status", "checkedAgainst")),
            findings=tuple(sorted((each["code"], each["severity"]) for each in case["findings"])),
        )
        for case in cases
    )


@pytest.fixture(params=seeds(12))
def app(request, project):
    app = RandomProject(random.Random(request.param))
    project.write(app.locked)
    result = project.run("lock")
    assert result.returncode == 0, result.stdout + result.stderr
    project.write(app.since)
    return app


@pytest.fixture
def whole(app, project):
    whole = verdicts(project)
    assert {"passed", "failed"} <= {case.status for case in whole}
    return whole


def test_a_path_keeps_verdicts(app, project, whole):
    paths = app.paths()
    choices = [[path] for path in app.random.sample(paths, 8)] + [app.random.sample(paths, 2) for _ in range(2)]
    for chosen in choices:
        narrowed = verdicts(project, *chosen)
        inside = {case for case in whole if any(PurePosixPath(case.file).is_relative_to(path) for path in chosen)}
        assert not narrowed - whole, f"verify {chosen} has verdicts that the whole run lacks"
        assert not inside - set(narrowed), f"verify {chosen} leaves out cases"


def test_a_filter_keeps_verdicts(app, project, whole):
    texts = ["hero", "STUB", "search/", ".graphql", *sorted(case.name for case in whole)]
    for text in app.random.sample(texts, 4):
        matches = [case for case in whole.elements() if any(text.lower() in each.lower() for each in case[1:3])]
        assert verdicts(project, "--filter", text) == Counter(matches), text


def test_shards_hold_each_case_once(app, project, whole):
    count = app.random.choice([2, 3, 5])
    for path in ([], [app.random.choice(app.paths())]):
        shards = [verdicts(project, *path, "--shard", f"{index + 1}/{count}") for index in range(count)]
        assert sum(shards, Counter()) == (verdicts(project, *path) if path else whole), path
