"""The checker and `fix` on replies that graphql-core's executor made, as they are and with one fault planted."""

import copy
import json
import random

import graphql as gql
import pytest
import yaml
from executed import SDL, Operation, holder, named

ABSENT = object()
OPERATIONS = [Operation(f"Q{seed}", seed) for seed in range(150)]


def contract(name, operation, body, values=None):
    selector = {"operations": operation.name, "variables": values or {}}
    return {"name": name, "scenario": name, "graphQL": selector, "response": {"body": {"json": body}}}


def check(project, contracts, operations=OPERATIONS):
    """Each contract's findings, as codes and paths."""
    project.write({"schema.graphql": SDL, "contracts/app.graphql": "".join(each.text for each in operations)})
    project.write({"contracts/all.yaml": json.dumps(contracts)})
    cases = project.cases()
    assert [case["checkedAgainst"] for case in cases.values()] == ["operation"] * len(contracts)
    return {name: [(each["code"], each.get("path")) for each in case["findings"]] for name, case in cases.items()}


def fault(code, site, parent):
    """The key to set beside the site, and its faulty value; None if this fault can't stand there."""
    key, leaf = site.path[-1], named(site.type)
    is_nested = "__typename" in parent
    if code == "missing-field":
        return key, ABSENT
    if code == "unknown-field":
        return "zzz", 1
    if code == "unselected-field":
        return ("name", "x") if is_nested and "name" not in parent else None
    if code == "wrong-type":
        return key, 7 if leaf.name == "Boolean" else True
    if code == "null-value":
        return (key, None) if gql.is_non_null_type(site.type) else None
    if code == "unknown-enum-value":
        return (key, ["PHANTOM"]) if gql.is_enum_type(leaf) else None
    return ("__typename", "Query") if is_nested and site.parent.name == "Ship" else None


def plant(code, operation, values, rng):
    """A reply with one fault, and the fault's path. It is in the first part, where no field is optional."""
    whole, _ = operation.execute(values, deferring=False)
    body, sites = operation.execute(values, deferring=True)
    options = [(site, change) for site in sites if (change := fault(code, site, holder(whole, site.path)))]
    if not options:
        return None
    site, (key, value) = rng.choice(options)
    body = copy.deepcopy(body)
    if value is ABSENT:
        del holder(body, site.path)[key]
    else:
        holder(body, site.path)[key] = value
    return body, [*site.path[:-1], key, *([0] if code == "unknown-enum-value" else [])]


def test_the_operations_use_every_directive():
    for directive in ("@skip", "@include", "@defer"):
        assert sum(directive in operation.text for operation in OPERATIONS) > 50


@pytest.mark.parametrize("deferring", [False, True])
@pytest.mark.parametrize("is_pinned", [False, True])
def test_every_executed_reply_passes(project, deferring, is_pinned):
    contracts = [
        contract(f"{operation.name} {values}", operation, operation.execute(values, deferring)[0], is_pinned and values)
        for operation in OPERATIONS
        for values in operation.choices()
    ]
    assert {name: findings for name, findings in check(project, contracts).items() if findings} == {}


CODES = ["missing-field", "unknown-field", "wrong-type", "null-value", "unknown-enum-value", "wrong-typename"]


@pytest.mark.parametrize("code", [*CODES, "unselected-field"])
def test_a_planted_fault_is_reported_with_its_code_and_path(project, code):
    rng, contracts, expected = random.Random(code), [], {}
    for operation in OPERATIONS:
        values = rng.choice(operation.choices())
        if planted := plant(code, operation, values, rng):
            contracts.append(contract(operation.name, operation, planted[0], values))
            expected[operation.name] = [(code, planted[1])]
    assert len(expected) >= 20
    assert check(project, contracts) == expected


def styled(operation, values, body):
    """The reply in each way that a contract can hold it."""
    pretty = json.dumps(body, indent=2, ensure_ascii=False)
    bodies = [
        yaml.safe_dump({"json": body}, allow_unicode=True, sort_keys=False),
        yaml.safe_dump({"json": body}, default_flow_style=True, sort_keys=False, width=10**9),
        "json: " + json.dumps(json.dumps(body)),
        "json: |\n  " + pretty.replace("\n", "\n  "),
        "file: pretty.json",
        "file: compact.json",
    ]
    head = f"graphQL: {{ operations: {operation.name}, variables: {json.dumps(values)} }}\nresponse:\n  body:\n    "
    files = {f"{n}.yaml": f"scenario: s{n}\n" + head + text.replace("\n", "\n    ") for n, text in enumerate(bodies)}
    files |= {"pretty.json": pretty, "compact.json": json.dumps(body, separators=(",", ":"))}
    return {f"contracts/{operation.name}/{path}": text for path, text in files.items()}


def test_fix_leaves_valid_replies_and_mends_planted_faults(project):
    rng, valid, faulty = random.Random(1), {}, {}
    for operation in OPERATIONS[:60]:
        values = rng.choice(operation.choices())
        valid |= styled(operation, values, operation.execute(values, deferring=False)[0])
        if planted := plant(rng.choice(CODES), operation, values, rng):
            faulty |= styled(operation, values, planted[0])
    project.write({"schema.graphql": SDL, "contracts/app.graphql": "".join(each.text for each in OPERATIONS), **valid})
    assert project.run("fix", "--guess").returncode == 0
    assert {path: project.read(path) for path in valid} == valid

    project.write(faulty)
    assert len(faulty) > 300 and project.run("verify").returncode == 1
    project.run("fix", "--guess")
    result = project.run("verify", "--strict")
    assert result.returncode == 0, result.stdout
    assert project.run("fix", "--guess", "--dry-run").stdout == ""
