"""Random operations, and the replies that graphql-core's executor gives them. Nothing here comes from the tool."""

import itertools
import random
from dataclasses import dataclass

import graphql as gql

SDL = """
type Query { hero: Character, human: Human, search: [Result!]!, count: Int!, flag: Boolean!, grid: [[Float!]] }
interface Character { id: ID!, name: String!, friends: [Character], films: [Film!]! }
type Human implements Character { id: ID!, name: String!, friends: [Character], films: [Film!]!, rank: Int, ship: Ship }
type Droid implements Character { id: ID!, name: String!, friends: [Character], films: [Film!]!, job: String! }
type Ship { name: String!, length: Float, pilot: Human }
union Result = Human | Droid | Ship
enum Film { FIRST SECOND THIRD }
"""
SCHEMA = gql.build_schema(SDL)
INCREMENTAL = gql.GraphQLSchema(**{**SCHEMA.to_kwargs(), "directives": [*SCHEMA.directives, gql.GraphQLDeferDirective]})
VARIABLES = ("a", "b", "c")


class Operation:
    """A valid query. Every object below the root selects `__typename`, so a reply says which type each is."""

    def __init__(self, name, seed, defers=True):
        self.name, self.seed, self.defers = name, seed, defers
        self.random = random.Random(seed)
        self.fragments = []
        body = self.selections(SCHEMA.query_type, 0, ["count"])
        rest = "\n".join([body, *self.fragments])
        self.variables = [name for name in VARIABLES if f"${name}" in rest]
        head = ", ".join(f"${name}: Boolean!" for name in self.variables)
        self.text = f"query {name}{f'({head})' if head else ''} {rest}\n"
        assert not gql.validate(INCREMENTAL, gql.parse(self.text))

    def selections(self, parent, depth, parts):
        fields = getattr(parent, "fields", {})
        names = [name for name, field in fields.items() if depth < 3 or gql.is_leaf_type(named(field.type))]
        for name in self.random.sample(names, min(2, len(names))):
            alias = f"{name}Again: " if self.random.random() < 0.2 else ""
            child = named(fields[name].type)
            inner = "" if gql.is_leaf_type(child) else self.selections(child, depth + 1, ["__typename"])
            parts.append(f"{alias}{name}{self.conditions()} {inner}")
        for condition in SCHEMA.get_possible_types(parent) if gql.is_abstract_type(parent) else [parent, parent]:
            if depth < 3 and self.random.random() < 0.5:
                parts.append(self.fragment(condition, depth + 1))
        return "{ " + " ".join(parts) + " }"

    def fragment(self, condition, depth):
        inner = self.selections(condition, depth, [])
        directives = self.conditions() + (" @defer" if self.defers and self.random.random() < 0.3 else "")
        if self.random.random() < 0.5:
            return f"... on {condition.name}{directives} {inner}"
        name = f"{self.name}Part{len(self.fragments)}"
        self.fragments.append(f"fragment {name} on {condition.name} {inner}")
        return f"...{name}{directives}"

    def conditions(self):
        values = ["$a", "$a", "$b", "$b", "$c", "true", "false"]
        chosen = [name for name in ("skip", "include") if self.random.random() < 0.2]
        return "".join(f" @{name}(if: {self.random.choice(values)})" for name in chosen)

    def choices(self):
        """Every way to give its variables values."""
        rows = itertools.product([False, True], repeat=len(self.variables))
        return [dict(zip(self.variables, row, strict=True)) for row in rows]

    def execute(self, values, deferring):
        """The whole reply or, if `deferring`, the first part. A value depends only on its place."""
        sites = []

        def resolve(_, info):
            path = ["data", *info.path.as_list()]
            sites.append(Site(path, info.return_type, info.parent_type))
            return sample(info.return_type, random.Random(f"{self.seed} {path}"))

        text = self.text if deferring else self.text.replace("@defer", "@defer(if: false)")
        result = gql.experimental_execute_incrementally(
            INCREMENTAL, gql.parse(text), variable_values=values, field_resolver=resolve
        )
        body = getattr(result, "initial_result", result).formatted
        assert "errors" not in body
        return body, sites


@dataclass
class Site:
    """A field of a reply."""

    path: list
    type: gql.GraphQLOutputType
    parent: gql.GraphQLObjectType


def named(type_):
    return gql.get_named_type(type_)


def sample(type_, rng):
    if not gql.is_non_null_type(type_) and rng.random() < 0.15:
        return None
    type_ = gql.get_nullable_type(type_)
    if gql.is_list_type(type_):
        return [sample(type_.of_type, rng) for _ in range(rng.choice([0, 1, 2, 2]))]
    if gql.is_enum_type(type_):
        return rng.choice(list(type_.values))
    if gql.is_composite_type(type_):
        types = SCHEMA.get_possible_types(type_) if gql.is_abstract_type(type_) else [type_]
        return {"__typename": rng.choice(types).name}
    return {"Int": rng.randrange(99), "Float": 1.5, "Boolean": True, "ID": "7", "String": "é: 'a'"}[type_.name]


def holder(body, path):
    """The object that has the last key of the path."""
    for step in path[:-1]:
        body = body[step]
    return body
