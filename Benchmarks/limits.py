"""Inputs whose cost could explode, each as the files of a project."""

import json
from collections.abc import Callable, Iterator

SCHEMA = "type Query { a: Query, b: Query, n: Int, list: [Int!], any: Any } scalar Any"
CONTRACT = "graphQL: { operations: Q }\nresponse: { body: { file: body.json } }"


def project(operations: str, data: str, schema: str = SCHEMA, contract: str = CONTRACT) -> dict[str, str]:
    return {
        "schema.graphql": schema,
        "contracts/q.graphql": operations,
        "contracts/a.yaml": contract,
        "contracts/body.json": '{"data":' + data + "}",
    }


def chain(count: int, body: Callable[[str], str]) -> str:
    fragments = [f"fragment F{n} on Query {{ {body(f'...F{n + 1}')} }}" for n in range(count)]
    return "\n".join(["query Q { ...F0 }", *fragments, f"fragment F{count} on Query {{ n }}"])


def wide_union(depth: int, beside: str = "") -> dict[str, str]:
    members = [f"T{n}" for n in range(200)]
    types = [f"type {name} {{ next: U, n: Int }}" for name in members]
    schema = "\n".join(["type Query { next: U }", "union U = " + " | ".join(members), *types])
    operations = ["query Q { next { ...L0 } }"]
    for level in range(depth):
        inner = "n" if level == depth - 1 else f"next {{ {beside} ...L{level + 1} }}"
        operations.append(f"fragment L{level} on U {{ {' '.join(f'... on {m} {{ {inner} }}' for m in members)} }}")
    return project("\n".join(operations), '{"next":' * depth + '{"n":"bad"}' + "}" * depth, schema)


def projects() -> Iterator[tuple[str, dict[str, str]]]:
    plain = "query Q { any }"
    yield "fragments that double, 100 levels", project(chain(100, lambda s: f"a {{ {s} }} b {{ {s} }}"), "{}")
    yield "a chain of 50,000 fragments", project(chain(50_000, lambda s: s), '{"n":1}')
    yield "a chain of 50,000 unused fragments", project(chain(50_000, lambda s: s).replace("...F0", "n"), '{"n":1}')
    yield "20,000 repeats of one field", project("query Q { " + "a { n } " * 20_000 + "}", '{"a":{"n":1}}')
    yield "a 200-member union, 100 levels, no __typename", wide_union(100)
    yield "the same, 30 levels, each with a field of its own", wide_union(30, "__typename @skip(if: true)")
    yield "a list of 100,000 items", project("query Q { list }", json.dumps({"list": [1] * 100_000}))
    yield "100,000 nulls in one body", project("query Q { list }", json.dumps({"list": [None] * 100_000}))
    yield "100,000 unknown keys in one body", project(plain, json.dumps({f"k{n}": n for n in range(100_000)}))
    yield "a 60 MB body", project(plain, json.dumps({"any": [{"id": n, "text": "x" * 30} for n in range(1_050_000)]}))
    yield "a 65 MB body", project(plain, " " * (65 << 20))
    yield "100,000 levels of YAML", project(plain, "{}", contract="[" * 100_000)
    doubling = {f"contracts/i{n}.yaml": f"[i{n + 1}.yaml, i{n + 1}.yaml]" for n in range(30)}
    yield "includes that double, 30 levels", project(plain, "{}") | doubling | {"contracts/i30.yaml": CONTRACT}
    backward = {f"contracts/i{n + 1}.yaml": f"[i{n}.yaml, i{n}.yaml]" for n in range(10, 30)}
    yield "includes that double, last first", project(plain, "{}") | backward | {"contracts/i10.yaml": CONTRACT}
    sections = "{{#a}}" * 40 + "{{/a}}" * 40
    template = f"http: {{ api: get /a }}\nresponse: {{ body: {{ text: '{sections}', templateData: {{ a: [1, 2] }} }} }}"
    yield "sections that double, 40 levels", project(plain, "{}", contract=template)
    anchors = "".join(f"x-{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    yield "aliases that double, 60 levels", project(plain, "{}", contract="x-0: &a0 a\n" + anchors)
