"""`contracts serve` under real clients: gql over HTTP and WebSocket, and httpx-sse."""

import asyncio
import json
import time

import graphql
import httpx
import pytest
from conftest import ROOT
from gql import Client, GraphQLRequest
from gql.transport.aiohttp import AIOHTTPTransport
from gql.transport.exceptions import TransportConnectionFailed, TransportQueryError
from gql.transport.websockets import WebsocketsTransport
from httpx_sse import connect_sse
from serving import BOOK, SCHEMA
from websockets.asyncio.client import connect

CHANGED = "subscription Changed { changed { id } }"
DEFERRED = 'query Book { book(id: "1") { title ... on Book @defer(label: "size") { pages } } }'
EVENTS = [{"changed": {"id": "1"}}, {"changed": {"id": "2"}}]
TRANSPORTS = ["http", "graphql-transport-ws", "graphql-ws"]


def transport(server, kind, **options):
    if kind == "http":
        return AIOHTTPTransport(server.url + "/graphql")
    address = server.url.replace("http", "ws") + "/graphql"
    return WebsocketsTransport(address, subprotocols=[kind], connect_args={"proxy": None}, **options)


def run(server, kind, work, **options):
    async def connected():
        async with Client(transport=transport(server, kind, **options), execute_timeout=30) as session:
            return await asyncio.wait_for(work(session), 60)

    return asyncio.run(connected())


def subscribing(query):
    async def work(session):
        return [event async for event in session.subscribe(GraphQLRequest(query))]

    return work


def printed(schema):
    return graphql.print_schema(graphql.lexicographic_sort_schema(schema))


@pytest.mark.parametrize("source", [None, "real/linear", "real/apollo-ios-animals"])
def test_introspection_gives_the_schema_that_graphql_core_builds(served, source):
    sdl = SCHEMA
    if source:
        files = sorted((ROOT.parent / "shared" / source).rglob("*.graphql*"), key=lambda path: path.stat().st_size)
        if not files:
            pytest.skip("../shared is absent")
        sdl = next(text for path in reversed(files) if "type Query" in (text := path.read_text()))
    server = served(files={"schema.graphql": sdl, "contracts/a.yaml": "[]"})
    everything = ("specified_by_url", "directive_is_repeatable", "schema_description", "input_value_deprecation")
    query = graphql.get_introspection_query(**dict.fromkeys(everything, True), one_of=True)
    result = run(server, "http", lambda session: session.execute(GraphQLRequest(query)))
    expected = graphql.build_schema(sdl, assume_valid=True)
    expected = graphql.build_client_schema(graphql.execute_sync(expected, graphql.parse(query)).data)
    assert printed(graphql.build_client_schema(result)) == printed(expected)
    assert server.stop() == 0


def test_gql_fetches_the_schema_and_validates_against_it(served):
    client = Client(transport=transport(served(), "http"), fetch_schema_from_transport=True)
    assert client.execute(GraphQLRequest(BOOK, variable_values={"id": "1"})) == {"book": {"title": "Emma"}}
    with pytest.raises(graphql.GraphQLError, match="titel"):
        client.execute(GraphQLRequest("{ books { titel } }"))


@pytest.mark.parametrize("kind", TRANSPORTS)
def test_a_query_is_answered(served, kind):
    request = GraphQLRequest(BOOK, variable_values={"id": "1"})
    assert run(served(), kind, lambda session: session.execute(request)) == {"book": {"title": "Emma"}}


@pytest.mark.parametrize("kind", TRANSPORTS)
def test_an_invalid_query_gets_errors_and_fails_the_run(served, kind):
    server = served()
    with pytest.raises(TransportQueryError, match="did you mean title"):
        run(server, kind, lambda session: session.execute(GraphQLRequest("{ books { titel } }")))
    assert server.stop() == 1


@pytest.mark.parametrize("kind", TRANSPORTS)
def test_an_event_isnt_sent_before_it_is_due(served, kind):
    server = served()
    start = time.monotonic()
    assert run(server, kind, subscribing(CHANGED)) == EVENTS
    assert time.monotonic() - start >= 0.6
    assert server.stop() == 0


@pytest.mark.parametrize("kind", TRANSPORTS)
def test_an_event_doesnt_wait_for_those_that_are_due_later(served, kind):
    events = "[{ fill: { changed: { id: a } } }, { delay: 0.1, fill: {} }, { delay: 3600, fill: {} }]"
    contract = f"{{ graphQL: {{ operations: Changed }}, response: {{ events: {events} }} }}"

    async def first(session):
        async for event in session.subscribe(GraphQLRequest(CHANGED)):
            return event

    assert run(served(files={"contracts/a.yaml": contract}), kind, first) == {"changed": {"id": "a"}}


@pytest.mark.parametrize("kind", TRANSPORTS)
def test_a_stream_that_drops_loses_its_connection(served, kind):
    with pytest.raises(TransportConnectionFailed):
        run(served(), kind, subscribing("subscription Dropped { changed { id } }"))


@pytest.mark.parametrize("kind", TRANSPORTS[1:])
def test_one_socket_carries_many_subscriptions_at_once(served, kind):
    async def many(session):
        return await asyncio.gather(*(subscribing(CHANGED)(session) for _ in range(50)))

    assert run(served(), kind, many) == [EVENTS] * 50


@pytest.mark.parametrize("kind", TRANSPORTS[1:])
def test_a_deferred_fragment_is_a_later_message(served, kind):
    contract = "{ graphQL: { operations: Book }, response: { body: { fill: { book: { title: Emma, pages: 3 } } } } }"
    server = served(files={"contracts/a.yaml": contract})

    async def messages():
        async with connect(server.url.replace("http", "ws"), subprotocols=[kind], proxy=None) as socket:
            start = "start" if kind == "graphql-ws" else "subscribe"
            await socket.send(json.dumps({"type": "connection_init"}))
            await socket.send(json.dumps({"type": start, "id": "1", "payload": {"query": DEFERRED}}))
            return [json.loads(await socket.recv()) for _ in range(4)]

    assert [message.get("payload") for message in asyncio.run(messages())] == [None, *deferred_parts(3), None]


def test_a_contract_matches_the_payload_of_connection_init_as_headers(served):
    contract = "{ graphQL: { operations: Changed, headers: { Authorization: k } }, response: { events: [fill: {}] } }"
    server = served(files={"contracts/a.yaml": contract})
    assert len(run(server, TRANSPORTS[1], subscribing(CHANGED), init_payload={"authorization": "k"})) == 1


def deferred_parts(pages):
    patch = {"label": "size", "path": ["book"], "data": {"pages": pages}}
    return [{"data": {"book": {"title": "Emma"}}, "hasNext": True}, {"incremental": [patch], "hasNext": False}]


def server_sent(server, query):
    with (
        httpx.Client(trust_env=False) as client,
        connect_sse(client, "POST", server.url, json={"query": query}) as source,
    ):
        return [(event.event, event.data and event.json()) for event in source.iter_sse()]


def test_server_sent_events_carry_a_subscription(served):
    assert server_sent(served(), CHANGED) == [*(("next", {"data": data}) for data in EVENTS), ("complete", "")]


def test_server_sent_events_carry_a_deferred_fragment(served):
    events = server_sent(served("--generate", files={"contracts/a.yaml": "[]"}), DEFERRED)
    assert [list(data) for _, data in events] == [["data", "hasNext"], ["incremental", "hasNext"], []]


def test_server_sent_events_carry_a_lone_result(served):
    assert server_sent(served(), "{ __typename }") == [("next", {"data": {"__typename": "Query"}}), ("complete", "")]


@pytest.mark.parametrize("kind", TRANSPORTS[1:])
def test_a_miss_on_a_websocket_shows_no_credential(served, kind):
    server = served()
    request = GraphQLRequest("query Other($token: ID!) { book(id: $token) { id } }", variable_values={"token": "t0k3n"})
    with pytest.raises(TransportQueryError):
        run(server, kind, lambda session: session.execute(request))
    listed = server.send("GET", "/_admin/requests").json
    assert (listed[0]["variables"], server.stop()) == ({"token": "[hidden]"}, 1)
    assert "t0k3n" not in server.log + server.project.read("reports/serve.xml")
