"""CPU time at a usual size and at ten times it, for shapes that real projects have."""

import json
import random
import shutil
import string
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import CONTRACTS, WORK, expect, run

Files = dict[str, str]
SCHEMA = {
    "schema.graphql": "type Query { book(id: ID, where: Where): Book books: [Book!]! } input Where { id: ID } "
    "type Book { id: ID! title: String! pages: Int }"
}
LIST = {"contracts/list.graphql": "query L { books { id pages } }"}
LIMIT = 12


def stub(selector: str, body: str, more: str = "") -> str:
    return f"- {{ graphQL: {{ {selector} }}, {more} response: {{ body: {{ {body} }} }} }}\n"


def with_body(data: object) -> Files:
    return {
        "contracts/body.json": json.dumps({"data": data}),
        "contracts/c.yaml": stub("operations: L", "file: body.json"),
    }


def one_root(numbers: range) -> Files:
    operations = {f"ops/{n}.graphql": f"query Q{n} {{ book {{ id t{n}: title }} }}" for n in numbers}
    fixtures = {f"fixtures/x{n}.json": json.dumps({"data": {"book": {"id": "1", f"t{n}": "t"}}}) for n in numbers}
    return SCHEMA | operations | fixtures


def renames(numbers: range) -> Files:
    old = "type Query { " + " ".join(f"oldName{n}: Int" for n in numbers) + " }"
    return {
        "old.sdl.graphql": old,
        "schema.graphql": old.replace("old", "new"),
        "contracts/o.graphql": "\n".join(f"query Q{n} {{ oldName{n} }}" for n in numbers),
    }


def unrelated_names(numbers: range) -> Files:
    """Every field has given way to one whose name is like none of the old."""

    def names(seed: int) -> list[str]:
        letters = random.Random(seed)
        return ["".join(letters.choices(string.ascii_lowercase, k=12)) for _ in numbers]

    old, new = ("type Query { " + " ".join(f"{name}: Int" for name in names(seed)) + " }" for seed in (1, 2))
    operations = "\n".join(f"query Q{n} {{ {name} }}" for n, name in enumerate(names(1)))
    return {"old.sdl.graphql": old, "schema.graphql": new, "contracts/o.graphql": operations}


def anonymous(numbers: range, selected: str = "id: N", sent: str | None = None) -> Files:
    def field(argument: str, number: int) -> str:
        return f"book({argument.replace('N', str(number))})"

    stubs = {
        f"contracts/{n}.yaml": stub(f"query: '{{ {field(selected, n)} {{ id }} }}'", "json: { data: { book: null } }")
        for n in numbers
    }
    operations = "\n".join(f"query Q{n} {{ {field(sent or selected, n)} {{ id title }} }}" for n in numbers)
    return SCHEMA | stubs | {"contracts/o.graphql": operations}


def input_objects(numbers: range) -> Files:
    return anonymous(numbers, "where: { id: N }")


def stale_arguments(numbers: range) -> Files:
    return anonymous(numbers, 'id: "oldN"', 'id: "newN"')


def rest_pages(numbers: range) -> Files:
    stubs = (f"- {{ http: {{ api: 'get /books?page={n}' }}, response: {{ status: 200 }} }}\n" for n in numbers)
    return SCHEMA | {"contracts/c.yaml": "".join(stubs)}


def minified(numbers: range) -> Files:
    return SCHEMA | LIST | with_body({"books": [{"id": str(n), "pages": "7"} for n in numbers]})


def sequence(numbers: range) -> Files:
    once = stub("operations: L", "json: { data: { books: [] } }", "times: 1,")
    return SCHEMA | LIST | {"contracts/c.yaml": once * len(numbers)}


def same_fragment(numbers: range) -> Files:
    operations = {f"contracts/{n}/q.graphql": f"query Q{n} {{ books {{ ...F }} }}" for n in numbers}
    return SCHEMA | operations | {f"contracts/{n}/f.graphql": f"fragment F on Book {{ t{n}: title }}" for n in numbers}


def enum_values(numbers: range, written: str = "value") -> Files:
    schema = "type Query { all: [E!]! } enum E { " + " ".join(f"VALUE_{n}" for n in numbers) + " }"
    body = with_body({"all": [f"{written}_{n}" for n in numbers]})
    return {"schema.graphql": schema, "contracts/o.graphql": "query L { all }"} | body


def misspelled_values(numbers: range) -> Files:
    return enum_values(numbers, "VALEU")


def wide_union(numbers: range, key: str = "id", start: str = "query L {") -> Files:
    schema = "type Query { u: [U!]! z: Int } union U = " + " | ".join(f"T{n}" for n in numbers)
    schema += "".join(f" type T{n} {{ id: ID! f{n}: Int }}" for n in numbers)
    operation = f"{start} u {{ " + " ".join(f"... on T{n} {{ id f{n} }}" for n in numbers) + " } }"
    body = with_body({"u": [{key: "1", f"f{n}": 1} for n in numbers]})
    return {"schema.graphql": schema, "contracts/o.graphql": operation} | body


def stale_union(numbers: range) -> Files:
    """Every item has a renamed key, and a condition makes each be compared with its rivals too."""
    return wide_union(numbers, "old", "query L($v: Boolean!) { z @include(if: $v)")


def swift_texts(number: int) -> tuple[str, str]:
    """An operation that takes its fragment from another file's constant, and a test with a reply to it."""
    operation = f'let q{number} = "query Q{number} {{ book {{ t{number}: title ...F }} }} \\(Parts.book)"\n'
    reply = f'func test{number}() {{ stub(#"{{"data": {{"book": {{"t{number}": "t", "id": "1"}}}}}}"#) }}\n'
    return operation, reply


SWIFT = SCHEMA | {
    ".contracts.yml": "sources: [Sources, Tests]",
    "Sources/Parts.swift": 'enum Parts { static let book = "fragment F on Book { id }" }',
}


def swift_files(numbers: range) -> Files:
    operations = {f"Sources/Q{n}.swift": swift_texts(n)[0] for n in numbers}
    return SWIFT | operations | {f"Tests/Q{n}Tests.swift": swift_texts(n)[1] for n in numbers}


def one_swift_file(numbers: range) -> Files:
    operations, replies = ("".join(texts) for texts in zip(*map(swift_texts, numbers), strict=True))
    return SWIFT | {"Sources/API.swift": operations, "Tests/APITests.swift": replies}


def shared_folder(numbers: range) -> Files:
    """Two projects, whose operations and contracts lie together."""
    files = {
        ".contracts.yml": "contracts: [both]\nprojects: { a: { schema: a.graphql }, b: { schema: b.graphql } }",
        "a.graphql": "type Query { a: Int }",
        "b.graphql": "type Query { b: Int }",
    }
    for n in numbers:
        field = "ab"[n % 2]
        files[f"both/{n}.graphql"] = f"query Q{n} {{ {field} }}"
        files[f"both/{n}.yaml"] = stub(f"operations: Q{n}", f"json: {{ data: {{ {field}: 1 }} }}")
    return files


def projects_in_one_folder(numbers: range) -> Files:
    """The same 1,000 contracts, shared out among more projects."""
    files = {f"s/p{n}.graphql": f"type Query {{ r{n}: Int }}" for n in numbers}
    files[".contracts.yml"] = "projects:\n" + "".join(f"  p{n}: {{ schema: s/p{n}.graphql }}\n" for n in numbers)
    for n in range(1000):
        field = f"r{n % len(numbers)}"
        files[f"contracts/{n}.graphql"] = f"query Q{n} {{ {field} }}"
        files[f"contracts/{n}.yaml"] = stub(f"operations: Q{n}", f"json: {{ data: {{ {field}: 1 }} }}")
    return files


def many_projects(numbers: range) -> Files:
    projects = "".join(f"  p{n}: {{ schema: p{n}/schema.graphql, contracts: [p{n}/contracts] }}\n" for n in numbers)
    own = one_per_contract(range(10), "json: { data: { book: null } }")
    return {".contracts.yml": "projects:\n" + projects} | {
        f"p{n}/{path}": text for n in numbers for path, text in own.items()
    }


def one_per_contract(numbers: range, body: str) -> Files:
    operations = {f"contracts/{n}.graphql": f"query Q{n} {{ book {{ id title pages }} }}" for n in numbers}
    return SCHEMA | operations | {f"contracts/{n}.yaml": stub(f"operations: Q{n}", body) for n in numbers}


def filled_replies(numbers: range) -> Files:
    return one_per_contract(numbers, "fill: { book: { title: Emma } }")


def filled_list(numbers: range) -> Files:
    return SCHEMA | LIST | {"contracts/c.yaml": stub("operations: L", f"fill: {{ books: {[{}] * len(numbers)} }}")}


def templates(numbers: range) -> Files:
    template = '{"data": {"book": {"id": "1", "title": "{{title}}", "pages": 7}}}'
    body = "template: book, templateData: { title: Emma }"
    return one_per_contract(numbers, body) | {"contracts/templates/book.json": template}


def long_section(numbers: range) -> Files:
    text = """json: '{"data": {"books": [{{#books}}{{> book}}{{^last()}},{{/last()}}{{/books}}]}}'"""
    data = json.dumps({"books": [{"id": str(n)} for n in numbers]})
    partial = {"contracts/templates/book.json": '{"id": "{{id}}", "pages": 7}'}
    return SCHEMA | LIST | partial | {"contracts/c.yaml": stub("operations: L", f"{text}, templateData: {data}")}


def patches(numbers: range) -> list[dict[str, object]]:
    later = [{"label": "more", "path": ["books", n], "data": {"pages": 1}} for n in numbers]
    first: dict[str, object] = {"data": {"books": [{"id": str(n)} for n in numbers]}, "hasNext": True}
    return [first, *({"incremental": [patch], "hasNext": patch is not later[-1]} for patch in later)]


DEFERRED = SCHEMA | {"contracts/o.graphql": 'query L { books { id ... @defer(label: "more") { pages } } }'}


def deferred_events(numbers: range) -> Files:
    response = {"events": [{"json": part} for part in patches(numbers)]}
    return DEFERRED | {"contracts/c.yaml": json.dumps({"graphQL": {"operations": "L"}, "response": response}, indent=1)}


def deferred_multipart(numbers: range) -> Files:
    parts = "".join(f"\r\n--b\r\ncontent-type: application/json\r\n\r\n{json.dumps(part)}" for part in patches(numbers))
    body = "file: parts.txt, contentType: 'multipart/mixed; boundary=b; deferSpec=20220824'"
    return DEFERRED | {"contracts/parts.txt": parts + "\r\n--b--\r\n", "contracts/c.yaml": stub("operations: L", body)}


def hidden_contracts(numbers: range) -> Files:
    """Each contract is written again in a later file."""
    files = one_per_contract(numbers, "fill: {}")
    return files | {f"contracts/z{n}.yaml": files[f"contracts/{n}.yaml"] for n in numbers}


def objects(numbers: range) -> Files:
    books = [{"id": str(n), "title": "Emma"} for n in numbers]
    declared = {"objects": {"Book": books, "Query": {"books": [{"id": book["id"]} for book in books]}}}
    return one_per_contract(numbers, "fill: {}") | {"contracts/objects.yaml": json.dumps(declared)}


def fragment_arguments(numbers: range) -> Files:
    spreads = " ".join(f"b{n}: book {{ ...F(n: {n}) }}" for n in numbers)
    schema = SCHEMA["schema.graphql"] + " extend type Book { word(at: Int): String }"
    operation = f"query L {{ {spreads} }} fragment F($n: Int) on Book {{ word(at: $n) }}"
    return {
        "schema.graphql": schema,
        "contracts/o.graphql": operation,
        "contracts/c.yaml": stub("operations: L", "fill: {}"),
    }


def models(numbers: range) -> Files:
    def source(n: int) -> str:
        model = f"struct M{n}: Decodable {{ let t{n}: String }}"
        return f'{model}\nfunc load{n}() {{ send("query Q{n} {{ t{n}: motto }}", as: M{n}.self) }}\n'

    files = {f"Sources/M{n}.swift": source(n) for n in numbers}
    return files | {"schema.graphql": "type Query { motto: String! }", ".contracts.yml": "sources: [Sources]"}


def har_entries(numbers: range) -> Files:
    def entry(n: int) -> dict[str, object]:
        body = {"mimeType": "application/json", "text": json.dumps({"query": f"{{ book(id: {n}) {{ id }} }}"})}
        reply = {"status": 200, "content": {"text": json.dumps({"data": {"book": {"id": str(n)}}})}}
        return {"request": {"method": "POST", "url": "http://127.0.0.1/graphql", "postData": body}, "response": reply}

    log = json.dumps({"log": {"entries": [entry(n) for n in numbers]}})
    return SCHEMA | {".contracts.yml": "fixtures: [traffic.har]", "traffic.har": log}


@dataclass
class Shape:
    files: Callable[[range], Files]
    size: int
    command: str
    # What the output must say, with N for the size.
    outcome: str

    def write(self, size: int) -> Path:
        folder = WORK / "growth"
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in self.files(range(size)).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return folder

    def seconds(self, size: int) -> float:
        """The files are written anew for each run, since `init` and `fix` change them."""
        result = run([CONTRACTS, *self.command.split()], cwd=self.write(size), statuses=(0, 1))
        expect(result, self.outcome.replace("N", str(size)))
        return result.cpu_seconds


SHAPES = [
    Shape(one_root, 200, "init", "N operations"),
    Shape(renames, 300, "verify --against old.sdl.graphql", "N failed"),
    Shape(unrelated_names, 100, "verify --against old.sdl.graphql", "N failed"),
    Shape(anonymous, 200, "verify", "0 failed"),
    Shape(input_objects, 200, "verify", "0 failed"),
    Shape(stale_arguments, 200, "verify", "N warnings"),
    Shape(rest_pages, 200, "verify", "N passed"),
    Shape(minified, 2000, "fix --guess", "N"),
    Shape(sequence, 500, "verify", "0 failed"),
    Shape(same_fragment, 200, "verify", "N passed"),
    Shape(enum_values, 200, "fix --guess", "N"),
    Shape(misspelled_values, 100, "fix --guess", "N"),
    Shape(stale_union, 200, "verify", "1 failed"),
    Shape(wide_union, 200, "coverage", "L"),
    Shape(swift_files, 200, "verify", "N against an operation"),
    Shape(one_swift_file, 200, "verify", "N against an operation"),
    Shape(shared_folder, 200, "verify", "N against an operation"),
    Shape(projects_in_one_folder, 2, "verify", "2000 passed"),
    Shape(many_projects, 10, "verify", "0 failed"),
    Shape(filled_replies, 200, "verify", "N against an operation"),
    Shape(filled_list, 2000, "verify", "0 failed"),
    Shape(templates, 200, "verify", "N against an operation"),
    Shape(long_section, 2000, "verify", "0 failed"),
    Shape(deferred_events, 1000, "verify", "2 passed"),
    Shape(deferred_multipart, 1000, "verify", "2 passed"),
    Shape(hidden_contracts, 200, "verify", "N warnings"),
    Shape(objects, 200, "verify", "0 failed"),
    Shape(fragment_arguments, 200, "verify", "2 passed"),
    Shape(models, 200, "verify", "N models"),
    Shape(har_entries, 200, "verify", "N passed"),
]


def growth(_: Path) -> None:
    steep = []
    for shape in SHAPES:
        rounds = [(shape.seconds(shape.size), shape.seconds(shape.size * 10)) for _ in range(3)]
        usual, large = (sorted(column)[1] for column in zip(*rounds, strict=True))
        name = f"{shape.files.__name__}, {shape.command.split()[0]}"
        print(f"{name}: {usual:.2f} s at {shape.size:,}, and {large / usual:.1f} times that at {shape.size * 10:,}")
        if large > LIMIT * usual:
            steep.append(name)
    if steep:
        raise SystemExit(f"more than {LIMIT} times: {'; '.join(steep)}")
