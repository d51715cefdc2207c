"""HAR files, from `init` to served contracts."""

import base64
import json

import pytest

SCHEMA = """
type Query { book(id: ID!): Book cart: [Book!]! }
type Mutation { signIn(password: String!): Session! }
type Subscription { added: Book! }
type Session { accessToken: String! }
type Book { id: ID! title: String! pages: Int }
"""
SECRETS = ["header-1a2b3c4d5e", "hunter2-password", "reply-9f8e7d6c5b"]
BOOK = "query Book($id: ID!) { book(id: $id) { title pages } }"
CART = "query Cart { cart { id } }"
EMMA = {"data": {"book": {"title": "Émma", "pages": 3}}}


def entry(request, reply, url="http://127.0.0.1/graphql", status=200):
    content = {"mimeType": "application/json"}
    if reply is not None:
        content |= {"encoding": "base64", "text": base64.b64encode(json.dumps(reply).encode()).decode()}
    return {
        "request": {
            "method": "POST",
            "url": url,
            "headers": [{"name": "authorization", "value": f"Bearer {SECRETS[0]}"}],
            "postData": {"mimeType": "application/json", "text": json.dumps(request)},
        },
        "response": {"status": status, "content": content},
    }


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "entries": entries}})


def socket(*messages):
    frames = [{"type": kind, "opcode": 1, "data": json.dumps(data)} for kind, data in messages]
    return {"request": {"method": "GET", "url": "ws://127.0.0.1/graphql"}, "_webSocketMessages": frames}


PERSISTED = {"operationName": "Book", "variables": {"id": "2"}, "extensions": {"persistedQuery": {"sha256Hash": "a1"}}}
SESSION = har(
    entry(
        {"query": "mutation In($password: String!) { signIn(password: $password) { accessToken } }"}
        | {"variables": {"password": SECRETS[1]}},
        {"data": {"signIn": {"accessToken": SECRETS[2]}}},
    ),
    entry({"query": CART}, {"data": {"cart": []}}),
    entry(
        [{"query": CART}, {"query": "{ cart { title } }"}], [{"data": {"cart": [{"id": "1"}]}}, {"data": {"cart": []}}]
    ),
    entry(PERSISTED, {"errors": [{"message": "PersistedQueryNotFound"}]}),
    entry(PERSISTED | {"query": BOOK}, EMMA),
    entry(PERSISTED | {"variables": {"id": "3"}}, {"data": {"book": None}}),
    entry({"query": "shoes"}, {"data": {"hits": 1}}, url="http://127.0.0.1/search"),
    entry({"query": "mutation { track }"}, {"data": {"track": True}}, url="http://127.0.0.1:9/graphql"),
    socket(
        ("send", {"id": "1", "type": "subscribe", "payload": {"query": "subscription Added { added { pages } }"}}),
        ("receive", {"id": "1", "type": "next", "payload": {"data": {"added": {"pages": 3}}}}),
    ),
)


@pytest.fixture
def app(project):
    builder = "import SwiftGraphQL\nlet row = Selection.Book { try $0.pages() }"
    project.write({"schema.graphql": SCHEMA, "App/Shelf.swift": builder, "Tests/session.har": SESSION})
    return project


def test_a_har_file_stands_in_for_a_builder_and_is_locked(app):
    assert app.run("init").returncode == 0
    assert app.run("verify", "--strict").returncode == 0
    assert [case["status"] for case in app.cases().values()] == ["passed"] * 6 + ["skipped", "passed"]
    app.write({"schema.graphql": SCHEMA.replace("title: String!", "title: String")})
    assert "breaking-change" in app.run("verify").stdout


def test_written_contracts_are_served_in_turn_with_no_secret(app, served):
    assert app.run("init", "--write-contracts").returncode == 0
    written = {path: path.read_text() for path in (app.folder / "contracts").rglob("*.*")}
    assert [secret for secret in SECRETS if secret in "".join(written.values())] == []
    assert app.run("init", "--write-contracts").returncode == 0
    assert sorted((app.folder / "contracts").rglob("*.*")) == sorted(written)
    (app.folder / "Tests/session.har").unlink()
    app.write({".contracts.yml": "sources: [App]"})
    assert app.run("verify", "--strict").returncode == 0
    server = served(files={"schema.graphql": SCHEMA, "contracts/a.yaml": "[]"})
    assert server.ask(BOOK, {"id": "2"}).json == EMMA
    assert [len(server.ask(CART).json["data"]["cart"]) for _ in range(3)] == [0, 1, 1]


@pytest.mark.parametrize("form", ["text", "json", "github"])
def test_no_report_shows_a_secret_of_a_har_file(app, form):
    app.write({"schema.graphql": SCHEMA.replace("String!", "Int!")})
    result = app.run("verify", "--fixtures", "Tests", "--format", form, "--html", "out.html", "--junit", "out.xml")
    assert result.returncode == 1
    reports = result.stdout + result.stderr + app.read("out.html") + app.read("out.xml")
    assert "session.har" in reports
    assert [secret for secret in SECRETS if secret in reports] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SESSION[: SESSION.index(SECRETS[0]) + 30], "isn't JSON"),
        ('{"log": {}}', "log.entries"),
        (har({"response": {}}), "needs a request"),
        (har(entry({"query": CART}, {})).replace("e30=", "e30"), "Base64"),
        (har(entry({"query": CART}, None)).replace('{ id } }\\"}', ""), "cut short"),
        (har(entry({"documentId": "a1"}, EMMA)), "name its manifest"),
    ],
)
def test_what_cannot_be_read_of_a_har_file_gets_its_place_and_cause(app, text, cause):
    app.write({"Tests/session.har": text})
    result = app.run("verify", "--fixtures", "Tests")
    assert result.returncode == 1
    assert "Tests/session.har:1:" in result.stdout
    assert cause in result.stdout
    assert SECRETS[0] not in result.stdout


def test_a_request_whose_reply_was_not_saved_is_checked(app):
    app.write({"Tests/session.har": har(entry({"query": "{ cart { isbn } }"}, None))})
    assert "undefined-field" in app.run("verify", "--fixtures", "Tests").stdout


def test_a_secret_that_another_exchange_repeats_is_in_no_report_and_no_contract(app):
    echo = {"data": {"book": {"title": " ".join([*SECRETS, "key-5f4e3d2c1b"]), "pages": 3}}}
    session = json.loads(SESSION)
    url = "http://127.0.0.1/graphql?api_key=key-5f4e3d2c1b"
    session["log"]["entries"].append(entry({"query": BOOK, "variables": {"id": "9"}}, echo, url=url))
    app.write({"Tests/session.har": json.dumps(session)})
    app.run("init", "--write-contracts")
    app.write({"schema.graphql": SCHEMA.replace("title: String!", "title: Int!")})
    text = app.run("verify", "--verbose").stdout + app.read("contracts/recorded/traffic.yaml")
    assert "session.har" in text
    assert [secret for secret in [*SECRETS, "key-5f4e3d2c1b"] if secret in text] == []


def test_a_host_whose_root_field_was_removed_is_no_other_service(app):
    book = entry({"query": BOOK, "variables": {"id": "1"}}, EMMA)
    cart = entry({"query": CART}, {"data": {"cart": []}}, url="http://127.0.0.1:9/graphql")
    app.write({"Tests/session.har": har(book, cart)})
    app.run("init")
    app.write({"schema.graphql": SCHEMA.replace("cart: [Book!]!", "")})
    assert app.cases()["Cart"]["status"] == "failed"
