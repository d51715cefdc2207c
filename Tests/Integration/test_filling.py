"""Filled replies to the shop's operations and to Linear's, judged by graphql-core's executor, and not by the tool.

A seed sends each operation twice: as it is, and with one more field. To bound the time, a request has only the
fragments and variables that it needs, a given list has at most 3 items, and deep objects are given less often.
"""

import json
import os
import random
import subprocess
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import graphql as gql
import pytest
from conftest import ROOT, SHOP, seeds

DRIVER = Path(os.environ.get("FILL_DRIVER") or ROOT / ".build/debug/FillDriver").absolute()
LINEAR = ROOT.parent / "shared/real/linear"
# An alias, so that the added field can't conflict with one that is there.
ADDED = "oneMore"


@dataclass
class Corpus:
    """A schema and operations, each of which is sent `rounds` times to make `count` cases."""

    schema: Path
    operations: Path
    rounds: int
    count: int
    # Of all the values in the replies.
    most_given: float


@dataclass
class Case:
    """A request, what is given of its reply, and what the stub made of them."""

    name: str
    query: str
    variables: dict
    given: dict
    reply: dict | None = None
    findings: list | None = None

    @property
    def data(self):
        return (self.reply or {}).get("data")


class RandomValues:
    """Variables and a partial body for one operation. No two of its strings are alike, so no two ids are."""

    def __init__(self, schema, document, rng):
        self.schema, self.random = schema, rng
        self.operation = gql.get_operation_ast(document)
        self.fragments = {each.name.value: each for each in document.definitions if each is not self.operation}

    def variables(self):
        definitions = self.operation.variable_definitions or ()
        types = {each.variable.name.value: gql.type_from_ast(self.schema, each.type) for each in definitions}
        return {name: self.input(type_) for name, type_ in types.items() if gql.is_non_null_type(type_)}

    def input(self, type_):
        type_ = gql.get_nullable_type(type_)
        if gql.is_list_type(type_):
            return [self.input(type_.of_type)]
        if gql.is_leaf_type(type_):
            return self.leaf(type_)
        if type_.is_one_of:
            name, field = self.random.choice(list(type_.fields.items()))
            return {name: self.input(field.type)}
        return {name: self.input(each.type) for name, each in type_.fields.items() if gql.is_required_input_field(each)}

    def leaf(self, type_):
        if gql.is_enum_type(type_):
            return self.random.choice(list(type_.values))
        number = self.random.randrange(10**12)
        by_type = {
            "Int": number % 2000 - 1000,
            "Float": number % 1000 + 0.25,
            "Boolean": number % 2 == 0,
            "DateTime": f"{1970 + number % 50}-02-03T04:05:06Z",
            "TimelessDate": f"{1970 + number % 50}-02-03",
            "UUID": f"11111111-1111-4111-8111-{number:012}",
            "JSONObject": {"given": [number, None]},
        }
        return by_type.get(type_.name, f'é "given"\n{number}')

    def body(self):
        return self.object(self.schema.get_root_type(self.operation.operation), [self.operation], depth=0)

    def output(self, type_, nodes, depth):
        if not gql.is_non_null_type(type_) and self.random.random() < 0.15:
            return None
        type_ = gql.get_nullable_type(type_)
        if gql.is_list_type(type_):
            return [self.output(type_.of_type, nodes, depth) for _ in range(self.random.randrange(4))]
        if gql.is_leaf_type(type_):
            return self.leaf(type_)
        if gql.is_object_type(type_):
            return self.object(type_, nodes, depth)
        possible = self.schema.get_possible_types(type_)
        chosen = self.random.choice(possible)
        given = self.object(chosen, nodes, depth)
        # Without `__typename`, the keys must leave no doubt about the type that their values were made for.
        others = [each for each in possible if each is not chosen]
        is_told_by_keys = any(key in chosen.fields and all(key not in each.fields for each in others) for key in given)
        return given if is_told_by_keys or not given else {"__typename": chosen.name, **given}

    def object(self, type_, nodes, depth):
        by_key = {}
        for field in self.fields(type_, nodes):
            by_key.setdefault((field.alias or field.name).value, []).append(field)
        return {
            key: self.output(type_.fields[fields[0].name.value].type, fields, depth + 1)
            for key, fields in by_key.items()
            if fields[0].name.value != "__typename" and self.is_given(fields[0], depth)
        }

    def is_given(self, field, depth):
        """Objects are given more often than leaves, as one that is left out takes all that is inside it along."""
        return self.random.random() < (0.9**depth if field.selection_set else 0.3)

    def fields(self, type_, nodes):
        """The fields that these nodes select of an object type. No operation here has `@skip` or `@include`."""
        for selection in (each for node in nodes for each in node.selection_set.selections):
            if isinstance(selection, gql.FieldNode):
                yield selection
                continue
            is_spread = isinstance(selection, gql.FragmentSpreadNode)
            fragment = self.fragments[selection.name.value] if is_spread else selection
            if gql.is_type_sub_type_of(self.schema, type_, self.schema.get_type(fragment.type_condition.name.value)):
                yield from self.fields(type_, [fragment])


@dataclass
class Execution:
    """What the executor makes of a reply's data, and the fields that held an object or, for the root, the operation."""

    result: gql.ExecutionResult
    holders: list


def execute(schema, case):
    document = gql.parse(case.query)
    operation = gql.get_operation_ast(document)
    holders = [(operation, schema.get_root_type(operation.operation))]

    def resolve(source, info, **_):
        value = source[info.path.key]
        if value and info.field_nodes[0].selection_set:
            holders.append((info.field_nodes[0], gql.get_named_type(info.return_type)))
        return value

    result = gql.execute_sync(schema, document, case.data, variable_values=case.variables, field_resolver=resolve)
    return Execution(result, holders)


def widened(case, execution, rng):
    """The case with one more field, at a random place that its reply reaches."""
    options = [
        (node, name, field)
        for node, type_ in execution.holders
        for name, field in getattr(type_, "fields", {}).items()
        if not any(map(gql.is_required_argument, field.args.values()))
        and getattr(node, "operation", None) is not gql.OperationType.SUBSCRIPTION
    ]
    if not options:
        return case
    node, name, field = rng.choice(options)
    inner = "" if gql.is_leaf_type(gql.get_named_type(field.type)) else "{ __typename }"
    offset = rng.choice([*(each.loc.start for each in node.selection_set.selections), node.selection_set.loc.end - 1])
    return replace(case, query=f"{case.query[:offset]} {ADDED}: {name} {inner} {case.query[offset:]}")


def filled(corpus, cases):
    requests = [
        {"name": case.name.split()[0], "query": case.query, "variables": case.variables, "given": case.given}
        for case in cases
    ]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    command = [DRIVER, corpus.schema]
    result = subprocess.run(command, input=lines.encode(), capture_output=True, timeout=600)
    assert result.returncode == 0, result.stderr.decode()
    return [replace(case, **json.loads(line)) for case, line in zip(cases, result.stdout.splitlines(), strict=True)]


def places(value, path=()):
    """Each value by its path. An object stands as its kind and a list as its length, so a part is a subset."""
    if isinstance(value, dict):
        yield path, "object"
        for key, each in value.items():
            yield from places(each, (*path, key))
    elif isinstance(value, list):
        yield path, f"list of {len(value)}"
        for index, each in enumerate(value):
            yield from places(each, (*path, index))
    else:
        # As JSON, because Python takes True for 1.
        yield path, json.dumps(value)


def assert_none(faults):
    """`faults` has a list for each operation's name."""
    found = [f"{name}: {each[0]}" for name, each in faults.items() if each]
    assert not found, f"{len(found)} operations, among them:\n" + "\n".join(found[:10])


@pytest.fixture(scope="module", params=["shop", "linear"])
def corpus(request):
    if request.param == "shop":
        return Corpus(SHOP / "schema.graphql", SHOP / "operations.graphql", rounds=40, count=800, most_given=0.8)
    if not LINEAR.is_dir():
        pytest.skip("../shared is absent")
    return Corpus(
        LINEAR / "schema.graphql",
        LINEAR / "operations/_generated_documents.graphql",
        rounds=1,
        count=663,
        most_given=0.5,
    )


@pytest.fixture(scope="module")
def schema(corpus):
    return gql.build_schema(corpus.schema.read_text(), assume_valid=True)


@pytest.fixture(scope="module")
def documents(corpus, schema):
    types = gql.TypeInfo(schema)

    class AskForTypes(gql.Visitor):
        """The executor learns an abstract field's type from its `__typename`."""

        def leave_selection_set(self, node, *_):
            if gql.is_abstract_type(types.get_parent_type()):
                typename = gql.FieldNode(name=gql.NameNode(value="__typename"))
                return gql.SelectionSetNode(selections=(*node.selections, typename))

    document = gql.parse(corpus.operations.read_text(), no_location=True)
    operations = gql.separate_operations(gql.visit(document, gql.TypeInfoVisitor(types, AskForTypes())))
    return {f"{name} {turn}": each for name, each in operations.items() for turn in range(corpus.rounds)}


@pytest.fixture(scope="module", params=seeds(1))
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def cases(corpus, schema, documents, seed):
    requests = []
    for name, document in documents.items():
        values = RandomValues(schema, document, random.Random(f"{seed} {name}"))
        requests.append(Case(name, gql.print_ast(document), values.variables(), values.body()))
    return filled(corpus, requests)


@pytest.fixture(scope="module")
def executions(schema, cases):
    return {case.name: execute(schema, case) for case in cases}


@pytest.fixture(scope="module")
def wider_cases(corpus, cases, executions, seed):
    wider = [widened(case, executions[case.name], random.Random(f"{seed} {case.name} wider")) for case in cases]
    return filled(corpus, wider)


def test_every_operation_is_answered_with_data_alone(corpus, cases):
    assert sum(list(case.reply or {}) == ["data"] and bool(case.data) for case in cases) == corpus.count


def test_much_is_given_and_much_is_made_up(corpus, cases):
    given = sum(len(list(places(case.given))) for case in cases)
    total = sum(len(list(places(case.data))) for case in cases)
    assert 3_000 < given < total * corpus.most_given
    assert total - given > 1_000


def disagreements(case, execution):
    errors = [f"{error.path}: {error.message}" for error in execution.result.errors or []]
    return errors or sorted(set(places(execution.result.data)) ^ set(places(case.data)), key=str)


def test_the_executor_returns_the_filled_data_as_it_is(cases, executions):
    assert_none({case.name: disagreements(case, executions[case.name]) for case in cases})


def test_the_executor_returns_the_data_with_one_more_field_as_it_is(schema, wider_cases):
    assert_none({case.name: disagreements(case, execute(schema, case)) for case in wider_cases})


def test_given_values_survive(cases):
    assert_none({case.name: sorted(set(places(case.given)) - set(places(case.data)), key=str) for case in cases})


def test_the_stub_reports_no_error(cases, wider_cases):
    for batch in (cases, wider_cases):
        assert_none({case.name: [each for each in case.findings if each.startswith("error")] for case in batch})


def test_ids_differ_between_objects(cases):
    def repeated(case):
        ids = Counter(value for path, value in places(case.data) if path[-1:] == ("id",) and value != "null")
        return [value for value, count in ids.items() if count > 1]

    assert_none({case.name: repeated(case) for case in cases})


def test_one_more_field_changes_no_other_value(cases, wider_cases):
    def changes(case, wider):
        after = set(places(wider.data))
        others = {(path, value) for path, value in after if ADDED not in path}
        if others == after and wider.query != case.query:
            return ["the added field is absent"]
        return sorted(others ^ set(places(case.data)), key=str)

    assert_none({case.name: changes(case, wider) for case, wider in zip(cases, wider_cases, strict=True)})
