"""Flows through `contracts serve`: the manual's recipe, paging, sessions, posted events and recordings."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import seeds
from manual import samples
from serving import eventually
from websockets.sync.client import connect

(SHOP,) = (one.text for one in samples("graphql") if one.page == "docs/flows.md")
(RECIPE,) = (one.text for one in samples("yaml") if one.page == "docs/flows.md")
JSON = {"Content-Type": "application/json"}


SIGN_IN = 'mutation SignIn { signIn(email: "a", password: "b") { token } }'
BOOKS = "query Books($after: String) { books(first: 2, after: $after) { nodes { title } pageInfo { endCursor } } }"
RETITLE = "mutation Retitle($title: String!) { retitle(id: 3, title: $title) { id } }"


def test_the_recipe_of_the_manual_works(served, project):
    files = {"schema.graphql": SHOP, "contracts/a.yaml": RECIPE, "contracts/app.graphql": SIGN_IN + BOOKS + RETITLE}
    server = served("--strict", files=files)
    headers = {"Authorization": "Bearer " + server.ask(SIGN_IN).json["data"]["signIn"]["token"]}

    def titles():
        first = server.ask(BOOKS, None, headers).json["data"]["books"]
        second = server.ask(BOOKS, {"after": first["pageInfo"]["endCursor"]}, headers).json["data"]["books"]
        return [book["title"] for book in first["nodes"] + second["nodes"]]

    assert titles() == ["Emma", "Persuasion", "Draft"]
    server.ask(RETITLE, {"title": "New"}, headers)
    assert titles() == ["Emma", "Persuasion", "New"]
    assert server.stop() == 0
    assert project.run("verify", "--strict").returncode == 0


PAGED = """
type Query { books(first: Int, after: String, last: Int, before: String): Books! }
type Books { totalCount: Int!, nodes: [Book!]!, edges: [Edge!]!, pageInfo: PageInfo! }
type Edge { cursor: String!, node: Book! } type Book { id: ID!, title: String! }
type PageInfo { startCursor: String, endCursor: String, hasNextPage: Boolean!, hasPreviousPage: Boolean! }
"""
PAGE = """query Page($first: Int, $after: String, $last: Int, $before: String) {
  books(first: $first, after: $after, last: $last, before: $before) {
    totalCount nodes { id title } edges { cursor node { id title } }
    pageInfo { startCursor endCursor hasNextPage hasPreviousPage } } }"""


def test_paging_through_a_random_list_gives_each_item_once(served):
    server = served("--generate", files={"schema.graphql": PAGED, "contracts/a.yaml": "[]"})
    for seed in seeds(60):
        rng = random.Random(seed)
        books = [{"id": str(id)} if rng.random() < 0.8 else {} for id in rng.sample(range(99), rng.randint(0, 25))]
        written = rng.choice([books, {"nodes": books}, {"edges": [{"node": book} for book in books]}])
        posted = json.dumps({"objects": {"Query": {"books": written}}})
        assert server.send("POST", "/_admin/contracts", posted).status == 200
        forward = rng.random() < 0.5
        size, cursor, more = ("first", "after", "hasNextPage") if forward else ("last", "before", "hasPreviousPage")
        seen, variables = [], {}
        for _ in range(len(books) + 1):
            variables[size] = rng.randint(1, 6)
            page = server.ask(PAGE, variables).json["data"]["books"]
            info, cursors = page["pageInfo"], [edge["cursor"] for edge in page["edges"]] or [None]
            assert page["totalCount"] == len(books) and page["nodes"] == [edge["node"] for edge in page["edges"]], seed
            assert len(page["nodes"]) == min(variables[size], len(books) - len(seen)), seed
            assert (info["startCursor"], info["endCursor"]) == (cursors[0], cursors[-1]), seed
            seen = seen + page["nodes"] if forward else page["nodes"] + seen
            if not info[more]:
                break
            variables[cursor] = cursors[-1 if forward else 0]
        assert len({book["id"] for book in seen}) == len(books) and not info[more], seed
        assert all(book.get("id", got["id"]) == got["id"] for book, got in zip(books, seen, strict=True)), seed
    assert server.stop() == 0


def test_a_cursor_that_the_list_lacks_fails_the_run(served):
    objects = "- objects: { Query: { books: [{}] } }"
    server = served("--generate", files={"schema.graphql": PAGED, "contracts/a.yaml": objects})
    assert "no cursor of this Books" in server.ask(PAGE, {"after": "x"}).json["errors"][0]["message"]
    assert server.stop() == 1


def test_fifty_sessions_get_only_their_own_replies(served):
    scenarios = [{"scenario": f"s{n}", "objects": {"Book": {"pages": n}}} for n in range(50)]
    server = served("--generate", files={"contracts/a.yaml": json.dumps(scenarios)})

    def client(n):
        def send(method, path, body=None):
            reply = server.send(method, f"/_session/test%20{n}{path}", body and json.dumps(body), JSON)
            assert reply.status == 200
            return reply.json

        send("PUT", f"/_admin/scenario/s{n}")
        for turn in range(10):
            send("POST", "/_admin/contracts", {"objects": {"Book": {"id": "1", "title": f"{n}.{turn}"}}})
            book = send("POST", "/graphql", {"query": "query Own { book(id: 1) { title pages } }"})["data"]["book"]
            assert book == {"title": f"{n}.{turn}", "pages": n}
        assert len(send("GET", "/_admin/requests?operation=Own")) == 10

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(client, range(50)))
    status = server.send("GET", "/_admin/status").json
    assert (status["requests"], status["errors"], len(status["sessions"])) == (500, 0, 50)
    assert server.send("GET", "/_admin/requests").json == []
    assert server.stop() == 0


def test_a_session_follows_an_edit_and_keeps_its_state(served, project):
    server = served()
    body = json.dumps({"query": "query Once { book(id: 1) { title } }"})
    assert server.send("POST", "/_session/a/graphql", body, JSON).status == 200
    project.write({"contracts/b.yaml": "{ http: { api: get /new }, response: { status: 204 } }"})
    eventually(lambda: "Reloaded" in server.log)
    assert server.send("GET", "/_session/a/new").status == 204
    assert [server.send("POST", f"/_session/{name}/graphql", body, JSON).status for name in "ab"] == [404, 200]


def test_requests_are_filtered_by_operation_and_by_nothing_unknown(served):
    server = served()
    server.title()
    server.ask("query Once { book(id: 1) { title } }")
    assert [one["number"] for one in server.send("GET", "/_admin/requests?operation=Book&last=1").json] == [1]
    assert [server.send("GET", f"/_admin/requests?{odd}").status for odd in ("name=Book", "last=x")] == [400, 400]
    assert server.stop() == 1


def test_a_request_opens_to_its_query_and_reply_with_no_credential(served):
    schema = "type Query { login(password: String!): Login } type Login { token: String, name: String }"
    contract = (
        "{ graphQL: { operations: In }, response: { body: { fill: { login: { token: t0ps3cret, name: Ann } } } } }"
    )
    server = served(files={"schema.graphql": schema, "contracts/a.yaml": contract})
    for name in ("In", "Other"):
        server.ask(f'query {name} {{ login(password: "hunter22") {{ token name }} }}')
    hit, miss = (server.send("GET", f"/_admin/requests/{number}") for number in (1, 2))
    assert hit.json["reply"]["data"]["login"]["name"] == "Ann" and "login(" in hit.json["query"]
    assert not any(secret in hit.body + miss.body for secret in (b"hunter22", b"t0ps3cret"))
    assert [stub["hits"] for stub in server.send("GET", "/_admin/stubs").json] == [1]
    assert server.send("POST", "/_admin/contracts", miss.json["contract"]).status == 200
    assert server.ask('query Other { login(password: "x") { token name } }').status == 200


def test_posted_events_reach_the_subscriptions_of_their_session(served):
    contract = "{ graphQL: { operations: Changed }, response: { events: [], then: hang } }"
    server = served(files={"contracts/a.yaml": contract})

    def push(session, title, **ending):
        response = {"events": [{"fill": {"changed": {"title": title}}}], **ending}
        body = json.dumps({"graphQL": {"operations": "Changed"}, "response": response})
        return server.send("POST", f"/_session/{session}/_admin/events", body).status

    def socket(session):
        return connect(
            f"ws://127.0.0.1:{server.port}/_session/{session}/graphql", subprotocols=["graphql-transport-ws"]
        )

    with socket("a") as a, socket("b") as b:
        for one in (a, b):
            one.send(json.dumps({"type": "connection_init"}))
            one.recv(30)
            payload = {"query": "subscription Changed { changed { title } }"}
            one.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
        assert [push("a", "One"), push("b", "Other"), push("a", "Two", then="complete")] == [200] * 3
        assert [word in a.recv(30) for word in ("One", "Two", "complete")] == [True] * 3
        assert "Other" in b.recv(30)
        assert [push("b", 7), push("a", "Late")] == [422, 422]


CART = """
type Query { cart: [Item!]!, total(of: Filter): Int! } input Filter { name: String, least: Int }
type Mutation { add(name: String!): Item!, clear: Boolean! } type Item { name: String!, count: Int! }
"""


def random_request(rng):
    name = rng.choice(["tea", "jam", "{{variables.name}}"])
    return rng.choice(
        [
            ("query Cart { cart { name count } }", None),
            ("query Cart { cart { name } }", None),
            ("query Cart {cart {count name}}", None),
            ("mutation Add($name: String!) { add(name: $name) { count } }", {"name": name}),
            ("mutation Add($name: String!) { add(name: $name) { count } }", {"name": name}),
            ("mutation { clear }", None),
            ("query Total($of: Filter) { total(of: $of) }", rng.choice([None, {"of": None}, {"of": {}}])),
            ("query Total($of: Filter) { total(of: $of) }", {"of": {"name": name}}),
            ("query Total($of: Filter) { total(of: $of) }", {"of": {"least": 2, "name": name}}),
        ]
    )


@pytest.mark.parametrize("seed", seeds(8))
def test_a_random_flow_replays_as_it_was_recorded(served, serve, project, seed):
    rng, cart = random.Random(seed), {}

    def add(_, name):
        cart[name] = cart.get(name, 0) + 1
        return {"name": name, "count": cart[name]}

    def total(_, of=None):
        of = of or {}
        return sum(n for name, n in cart.items() if of.get("name", name) == name and n >= of.get("least", 0))

    def items(_):
        return [{"name": name, "count": count} for name, count in cart.items()]

    backend = serve(CART, {"cart": items, "add": add, "total": total, "clear": lambda _: not cart.clear()})
    flow = [random_request(rng) for _ in range(30)]

    def play(*arguments):
        server = served(*arguments, files={"schema.graphql": CART, "contracts/a.yaml": "[]"})
        replies = []
        for request in flow:
            time.sleep(rng.choice([0] * 12 + [0.02, 0.3]))
            replies.append(server.ask(*request).json)
        assert server.stop() == 0, server.log
        return replies

    assert play("--record", backend.url, "--allow-mutations") == play()
    assert len(backend.requests) == len(flow)
    assert project.run("verify").returncode == 0
