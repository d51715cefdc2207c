"""A client that merges the parts of a reply, in either form, ends with the whole body."""

import json
import random

import pytest

SCHEMA = """
type Query { item: Item, items: [Item!]! }
interface Named { name: String! }
type Item implements Named {
  id: ID!, name: String!, note: String, tags: [String], next: Item, parts: [Item], grid: [[Item!]], found: [Found!]
}
type Label implements Named { name: String!, size: Int }
union Found = Item | Label
"""
FORMS = ("deferSpec=20220824", "incrementalSpec=v0.2")


class Writer:
    """Writes a query whose deferred fragments nest and overlap."""

    def __init__(self, seed):
        self.random, self.count, self.fragments = random.Random(seed), 0, []

    def directive(self, name, *arguments):
        self.count += 1
        options = [[], [], [f'label: "l{self.count}"'], ["if: false"], ["if: $yes"]]
        arguments = [*arguments, *self.random.choice(options)]
        return f"@{name}({', '.join(arguments)})" if arguments else f"@{name}"

    def streaming(self):
        return self.directive("stream", f"initialCount: {self.random.randrange(4)}")

    def selection(self, depth):
        kind = self.random.choice(
            ["leaf", "leaf", "object", "tags", "stream", "defer", "defer", "spread"] if depth < 4 else ["leaf"]
        )
        if kind == "leaf":
            return self.random.choice(["id", "name", "note", "tags"])
        if kind == "tags":
            directive = self.streaming()
            return f"s{self.count}: tags {directive}"
        inner = self.selections(depth + 1)
        if kind == "object":
            deferred = "... on Label @defer { size }", "... on Named @defer { name }"
            found = f"found {{ __typename {deferred[0]} ... on Item {inner} {deferred[1]} }}"
            return self.random.choice([f"next {inner}", f"parts {inner}", found])
        if kind == "stream":
            directive = self.streaming()
            return f"s{self.count}: {self.random.choice(['parts', 'grid'])} {directive} {inner}"
        if kind == "defer":
            return f"... {self.directive('defer')} {inner}"
        name = f"F{len(self.fragments)}"
        self.fragments.append(f"fragment {name} on Item {inner}")
        return f"...{name} {self.directive('defer')}" + self.random.choice(["", f" ...{name} @defer"])

    def selections(self, depth):
        return "{ " + " ".join(self.selection(depth) for _ in range(self.random.randint(1, 3))) + " }"

    def query(self):
        root = f"item {self.selections(1)} ... @defer(if: $yes) {{ items {self.selections(2)} }}"
        return f"query Q($yes: Boolean!) {{ {root} }} " + " ".join(self.fragments)


def at(data, path):
    for step in path:
        data = data[step]
    return data


def merge(target, patch):
    for key, value in patch.items() if isinstance(patch, dict) else enumerate(patch):
        if isinstance(value, dict | list) and (isinstance(target, list) or key in target):
            merge(target[key], value)
        else:
            target[key] = value


def merged_by_paths(parts):
    data, errors = parts[0]["data"], parts[0].get("errors", [])
    for part in parts[1:]:
        assert set(part) == {"incremental", "hasNext"}
        for patch in part["incremental"]:
            merge(at(data, patch["path"]), patch["data"])
            errors += patch.get("errors", [])
    return data, errors


def merged_by_ids(parts):
    data, errors, pending, used = parts[0]["data"], parts[0].get("errors", []), {}, set()
    for part in parts:
        for patch in part.get("incremental", []):
            target = at(data, pending[patch["id"]] + patch.get("subPath", []))
            errors += patch.get("errors", [])
            if "items" in patch:
                target.extend(patch["items"])
            else:
                assert not target.keys() & patch["data"].keys(), "a field came twice"
                target.update(patch["data"])
        for entry in part.get("pending", []):
            assert entry["id"] not in used
            assert at(data, entry["path"]) is not None
            used.add(entry["id"])
            pending[entry["id"]] = entry["path"]
        for entry in part.get("completed", []):
            del pending[entry["id"]]
        assert part["hasNext"] == bool(pending)
    return data, errors


def results(reply):
    pieces = reply.body.split(b"\r\n--graphql")
    assert (pieces[0], pieces[-1]) == (b"", b"--\r\n")
    return [json.loads(piece.split(b"\r\n\r\n", 1)[1]) for piece in pieces[1:-1]]


def nullable_paths(value, path):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if key in ("note", "next", "size"):
            yield [*path, key]
        if isinstance(inner, dict | list):
            yield from nullable_paths(inner, [*path, key])


@pytest.mark.parametrize("seed", range(4))
def test_both_forms_merge_into_the_whole_body(served, seed):
    server = served("--generate", files={"schema.graphql": SCHEMA, "contracts/a.yaml": "[]"})
    for case in range(seed * 40, seed * 40 + 40):
        writer = Writer(case)
        query, variables = writer.query(), {"yes": True}
        server.send("POST", "/_admin/reset")
        whole = server.ask(query, variables, {"Accept": "application/json"}).json
        assert "errors" not in whole, (whole, query)
        if paths := list(nullable_paths(whole["data"], [])):
            path = writer.random.choice(paths)
            at(whole["data"], path[:-1])[path[-1]] = None
            whole["errors"] = [{"message": "failed", "path": path}]
        contract = {
            "graphQL": {"operations": "Q"},
            "response": {"body": {"json": whole}},
            "unchecked": "it is posted before its query",
        }
        assert server.send("POST", "/_admin/contracts", json.dumps(contract)).status == 200
        for form, merged in zip(FORMS, (merged_by_paths, merged_by_ids), strict=True):
            reply = server.ask(query, variables, {"Accept": f"multipart/mixed;{form}, application/json"})
            assert reply.headers["Content-Type"].endswith(form)
            parts = results(reply)
            assert [part["hasNext"] for part in parts] == [True] * (len(parts) - 1) + [False]
            assert merged(parts) == (whole["data"], whole.get("errors", [])), query
    assert server.stop() == 0


def test_a_stream_starts_with_its_initial_count(served):
    server = served("--generate", files={"schema.graphql": SCHEMA, "contracts/a.yaml": "[]"})
    query = 'query($count: Int!) { items @stream(initialCount: $count, label: "rest") { __typename } }'
    item = {"__typename": "Item"}
    assert results(server.ask(query, {"count": 1}, {"Accept": "multipart/mixed; incrementalSpec=v0.2"})) == [
        {"data": {"items": [item]}, "pending": [{"id": "0", "path": ["items"], "label": "rest"}], "hasNext": True},
        {"incremental": [{"id": "0", "items": [item]}], "completed": [{"id": "0"}], "hasNext": False},
    ]
