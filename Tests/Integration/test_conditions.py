"""A body is clean exactly when one choice of the unpinned `@skip` and `@include` variables gives all of it."""

import copy
import json
import random
from collections import Counter

import graphql as gql
import pytest
from conftest import seeds
from executed import SCHEMA, SDL, VARIABLES, Operation, named

OPERATIONS_PER_SEED = 30


class Conditional(Operation):
    """An operation in which about half of the selections have a condition."""

    def __init__(self, name, seed, has_typenames):
        super().__init__(name, seed, defers=False)
        if not has_typenames:
            self.text = self.text.replace("__typename", "__typename @skip(if: true)")
        self.definitions = {each.name.value: each for each in gql.parse(self.text).definitions}

    def conditions(self):
        values = [f"${name}" for name in VARIABLES] * 5 + ["true", "false"]
        chosen = [name for name in ("skip", "include") if self.random.random() < 0.28]
        return "".join(f" @{name}(if: {self.random.choice(values)})" for name in chosen)

    def gives(self, data, values):
        """Whether an execution with these variables can have the shape of `data`."""
        return self.fits(data, SCHEMA.query_type, [self.definitions[self.name]], values)

    def fits(self, value, type_, nodes, values):
        if isinstance(value, list):
            return all(self.fits(item, type_, nodes, values) for item in value)
        if not isinstance(value, dict):
            return True
        types = SCHEMA.get_possible_types(type_) if gql.is_abstract_type(type_) else [type_]
        return any(self.fits_object(value, each, nodes, values) for each in types)

    def fits_object(self, value, type_, nodes, values):
        fields = {}
        for field in self.collect(type_, nodes, values):
            fields.setdefault((field.alias or field.name).value, []).append(field)
        if fields.keys() != value.keys() or value.get("__typename", type_.name) != type_.name:
            return False
        return all(
            self.fits(value[key], named(type_.fields[group[0].name.value].type), group, values)
            for key, group in fields.items()
            if key != "__typename"
        )

    def collect(self, type_, nodes, values):
        """The fields that the nodes select on an object type (specification, section 6.3.2)."""
        for each in (selection for node in nodes for selection in node.selection_set.selections):
            if not all(lets_through(directive, values) for directive in each.directives or []):
                continue
            if isinstance(each, gql.FieldNode):
                yield each
                continue
            fragment = self.definitions[each.name.value] if isinstance(each, gql.FragmentSpreadNode) else each
            if fragment.type_condition.name.value == type_.name:
                yield from self.collect(type_, [fragment], values)


def lets_through(directive, values):
    condition = directive.arguments[0].value
    is_on = values[condition.name.value] if isinstance(condition, gql.VariableNode) else condition.value
    return is_on == (directive.name.value == "include")


def objects(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from objects(item)


def executed(first, _second, _rng):
    return first


def with_keys_removed(first, _second, rng):
    data = copy.deepcopy(first)
    places = [(holder, key) for holder in objects(data) for key in holder if key != "__typename"]
    for holder, key in rng.sample(places, min(len(places), rng.choice([1, 1, 2]))):
        del holder[key]
    return data


def spliced_by_value(first, second, rng):
    """Each object has the keys of one execution, so only the body as a whole can be impossible."""
    if isinstance(first, list):
        return [spliced_by_value(*pair, rng) for pair in zip(first, second, strict=True)]
    if not isinstance(first, dict):
        return first
    if rng.random() < 0.3:
        first, second = second, first
    return {key: spliced_by_value(value, second.get(key, value), rng) for key, value in first.items()}


def spliced_by_key(first, second, rng):
    """Each key that only one execution has is kept or not."""
    if isinstance(first, list):
        return [spliced_by_key(*pair, rng) for pair in zip(first, second, strict=True)]
    if not isinstance(first, dict):
        return first
    return {
        key: spliced_by_key(first.get(key, value), value, rng)
        for key, value in (first | second).items()
        if (key in first and key in second) or rng.random() < 0.6
    }


def samples(operation, rng):
    """Bodies, each with its maker, its pinned variables and whether a server could send it."""
    runs = [(values, operation.execute(values, deferring=False)[0]["data"]) for values in operation.choices()]
    assert all(operation.gives(data, values) for values, data in runs)
    for make in (executed, with_keys_removed, spliced_by_value, spliced_by_key) * 3:
        (values, first), (other_values, second) = rng.choice(runs), rng.choice(runs)
        source = rng.choice([values, values, other_values])
        pinned = {name: value for name, value in source.items() if rng.random() < 0.25}
        data = make(first, second, rng)
        choices = [choice for choice, _ in runs if pinned.items() <= choice.items()]
        yield make, pinned, data, any(operation.gives(data, choice) for choice in choices)


@pytest.mark.parametrize("has_typenames", [True, False])
@pytest.mark.parametrize("seed", seeds(4))
def test_a_body_is_clean_only_if_one_choice_of_variables_gives_it(project, seed, has_typenames):
    rng = random.Random(seed)
    operations = [Conditional(f"Q{index}", f"{seed} {index}", has_typenames) for index in range(OPERATIONS_PER_SEED)]
    contracts, possible, counts = [], set(), Counter()
    for operation in operations:
        for index, (make, pinned, data, is_possible) in enumerate(samples(operation, rng)):
            name = f"{operation.name} {index} {make.__name__}"
            selector = {"operations": operation.name, "variables": pinned}
            body = {"json": {"data": data}}
            contracts.append({"name": name, "scenario": name, "graphQL": selector, "response": {"body": body}})
            if is_possible:
                possible.add(name)
            counts[make, is_possible] += 1
    assert min(counts[make, True] for make in (executed, spliced_by_value, spliced_by_key)) >= 10
    assert min(counts[make, False] for make in (with_keys_removed, spliced_by_value, spliced_by_key)) >= 5

    project.write({"schema.graphql": SDL, "contracts/app.graphql": "".join(each.text for each in operations)})
    project.write({"contracts/all.yaml": json.dumps(contracts)})
    cases = project.cases()
    assert {case["checkedAgainst"] for case in cases.values()} == {"operation"}
    clean = {name for name, case in cases.items() if case["status"] == "passed" and not case["findings"]}
    assert {name: cases[name]["findings"] for name in possible - clean} == {}
    assert clean - possible == set()
