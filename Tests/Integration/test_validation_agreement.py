"""Operations with a seeded slip of the pen are refused by `verify` just where graphql-core refuses them."""

import json
import random
import re

import graphql as gql
import pytest
from conftest import SHOP, seeds

SDL = (SHOP / "schema.graphql").read_text()
SCHEMA = gql.build_schema(SDL)
DOCUMENTS = gql.separate_operations(gql.parse((SHOP / "operations.graphql").read_text()))
TOKEN = re.compile(r'"[^"]*"|\.\.\.|[$@]?\w+|[^\s,]')
OPERATIONS = {name: TOKEN.findall(gql.print_ast(document)) for name, document in DOCUMENTS.items()}
VOCABULARY = sorted({token for tokens in OPERATIONS.values() for token in tokens} - set(OPERATIONS))
# Files share these names, so each file gets its own.
NAMES = re.compile(rf"\b({'|'.join(OPERATIONS)}|Summary|Cast)\b")
# A file may keep a fragment for another, which one request can't.
RULES = [rule for rule in gql.specified_rules if rule is not gql.NoUnusedFragmentsRule]
# The specification of September 2025 refuses an empty selection set, and a nullable variable in a `@oneOf`.
ONLY_GRAPHQL_CORE_TAKES = re.compile(r"\{\s+\}|\$isbn : String\s+\)")


def slipped(rng):
    tokens = list(rng.choice(list(OPERATIONS.values())))
    at = rng.choice([index for index in range(2, len(tokens)) if tokens[index - 1] != "fragment"])
    word = tokens[at]
    alike = [
        each for each in VOCABULARY if (each[0].isalpha(), each[0].isupper()) == (word[0].isalpha(), word[0].isupper())
    ]
    tokens[at] = rng.choice(["", f"{word} {word}", f"{word} {rng.choice(VOCABULARY)}", *rng.choices(alike, k=3)])
    return " ".join(tokens)


def faults(text):
    try:
        return gql.validate(SCHEMA, gql.parse(text), RULES)
    except gql.GraphQLSyntaxError as error:
        return [error]


@pytest.mark.parametrize("seed", seeds(2))
def test_verify_refuses_what_graphql_core_does_and_no_more(project, seed):
    rng = random.Random(seed)
    files = {f"contracts/{index}.graphql": NAMES.sub(rf"\1_{index}", slipped(rng)) for index in range(1500)}
    files = {path: text for path, text in files.items() if not ONLY_GRAPHQL_CORE_TAKES.search(text)}
    project.write({"schema.graphql": SDL, **files})
    cases = json.loads(project.run("verify", "--format", "json").stdout)["cases"]
    refused = {case["file"] for case in cases if case["status"] == "failed"}
    expected = {path for path, text in files.items() if faults(text)}
    assert len(files) / 2 < len(expected) < len(files) - 50
    assert [(files[path], faults(files[path])) for path in sorted(refused ^ expected)] == []
