"""AppSync, uploads and packed bodies under real clients, and fragment arguments beside graphql-core."""

import asyncio
import base64
import gzip
import io
import json
import random
import socket
import zlib

import graphql
import pytest
from gql import Client, FileVar, GraphQLRequest
from gql.transport.aiohttp import AIOHTTPTransport
from gql.transport.appsync_auth import AppSyncApiKeyAuthentication
from gql.transport.appsync_websockets import AppSyncWebsocketsTransport
from gql.transport.exceptions import TransportQueryError
from gql.transport.httpx import HTTPXTransport
from serving import BOOK, SCHEMA
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

CHANGED = "subscription Changed { changed { id } }"
KEYED = """
- graphQL: { operations: Changed, headers: { x-api-key: made-up-key } }
  response: { events: [fill: { changed: { id: "1" } }, fill: { changed: { id: "2" } }] }
"""
UPLOADS = {
    "schema.graphql": SCHEMA
    + "scalar Upload input Scan { pages: [Upload!]! } extend type Mutation { scan(input: Scan!, cover: Upload): Int }",
    "contracts/a.yaml": """
- graphQL: { operations: Scan, variables: { input: { pages: [one.txt, two.txt] }, cover: cover.png } }
  response: { body: { json: { data: { scan: 3 } } } }
""",
}


def subscribe_to_appsync(server, query, key="made-up-key"):
    async def events():
        authentication = AppSyncApiKeyAuthentication(host="127.0.0.1", api_key=key)
        address = server.url.replace("http", "ws") + "/graphql"
        transport = AppSyncWebsocketsTransport(address, auth=authentication, connect_args={"proxy": None})
        async with Client(transport=transport) as session:
            return [event async for event in session.subscribe(GraphQLRequest(query))]

    return asyncio.run(asyncio.wait_for(events(), 60))


def test_gql_subscribes_as_to_appsync_and_its_key_is_a_header(served):
    server = served(files={"contracts/a.yaml": KEYED})
    assert subscribe_to_appsync(server, CHANGED) == [{"changed": {"id": "1"}}, {"changed": {"id": "2"}}]
    shown = server.send("GET", "/_admin/requests").body.decode()
    assert server.stop() == 0
    assert "made-up-key" not in shown + server.log
    assert "eyJ" not in shown + server.log


@pytest.mark.parametrize(
    ("query", "key", "words"),
    [(CHANGED, "another-key", "x-api-key"), ("subscription Changed { changed { isbn } }", "made-up-key", "isbn")],
)
def test_an_appsync_subscription_that_is_refused_gets_its_errors(served, query, key, words):
    server = served(files={"contracts/a.yaml": KEYED})
    with pytest.raises(TransportQueryError, match=words) as raised:
        subscribe_to_appsync(server, query, key)
    assert list(raised.value.errors[0]) == ["errors"]
    assert server.stop() == 1


@pytest.mark.parametrize("in_protocol", [True, False])
def test_amplify_gets_a_timeout_a_keep_alive_and_an_answer_to_each_stop(served, in_protocol):
    server = served(files={"contracts/a.yaml": KEYED})
    packed = base64.urlsafe_b64encode(b'{"x-api-key": "made-up-key", "a": "???"}').decode().rstrip("=")
    options = (
        {"subprotocols": ["graphql-ws", f"header-{packed}"]}
        if in_protocol
        else {"subprotocols": ["graphql-ws"], "additional_headers": {"x-api-key": "made-up-key"}}
    )

    async def heard():
        async with connect(server.url.replace("http", "ws") + "/graphql/realtime", proxy=None, **options) as wire:
            await wire.send(json.dumps({"type": "connection_init"}))
            await wire.send(
                json.dumps({"type": "start", "id": "a", "payload": {"data": json.dumps({"query": CHANGED})}})
            )
            messages = [json.loads(await wire.recv()) for _ in range(6)]
            await wire.send(json.dumps({"type": "stop", "id": "a"}))
            return [*messages, json.loads(await wire.recv())]

    messages = asyncio.run(asyncio.wait_for(heard(), 60))
    assert [each["type"] for each in messages] == [
        "connection_ack",
        "ka",
        "start_ack",
        "data",
        "data",
        "complete",
        "complete",
    ]
    assert messages[0]["payload"] == {"connectionTimeoutMs": 300_000}


def test_a_close_code_comes_after_the_events_with_its_reason(served):
    contract = (
        "{ graphQL: { operations: Changed }, response: { events: [fill: {}], then: { close: 4401, reason: Expired } } }"
    )
    server = served(files={"contracts/a.yaml": contract})

    async def closing():
        async with connect(server.url.replace("http", "ws"), subprotocols=["graphql-transport-ws"], proxy=None) as wire:
            await wire.send(json.dumps({"type": "connection_init"}))
            await wire.send(json.dumps({"type": "subscribe", "id": "a", "payload": {"query": CHANGED}}))
            assert [json.loads(await wire.recv())["type"] for _ in range(2)] == ["connection_ack", "next"]
            with pytest.raises(ConnectionClosed) as raised:
                await wire.recv()
            return raised.value.rcvd.code, raised.value.rcvd.reason

    assert asyncio.run(asyncio.wait_for(closing(), 60)) == (4401, "Expired")
    assert server.stop() == 0


@pytest.mark.parametrize("transport", [AIOHTTPTransport, HTTPXTransport])
def test_gql_uploads_files(served, transport):
    server = served("--strict", files=UPLOADS)
    one, two, cover = (
        FileVar(io.BytesIO(b"\x00\r\n--"), filename=name) for name in ("one.txt", "two.txt", "cover.png")
    )
    request = GraphQLRequest(
        "mutation Scan($input: Scan!, $cover: Upload) { scan(input: $input, cover: $cover) }",
        variable_values={"input": {"pages": [one, two]}, "cover": cover},
    )
    options = {"trust_env": False} if transport is HTTPXTransport else {}
    client = Client(transport=transport(server.url + "/graphql", **options))
    assert client.execute(request, upload_files=True) == {"scan": 3}
    assert server.stop() == 0


def halves(body):
    return gzip.compress(body[:9]) + gzip.compress(body[9:])


@pytest.mark.parametrize(
    ("coding", "pack", "status"),
    [
        ("gzip", gzip.compress, 200),
        ("GZIP", halves, 200),
        ("deflate", zlib.compress, 200),
        ("identity", bytes, 200),
        ("gzip", bytes, 400),
        ("gzip", lambda body: gzip.compress(body)[:-3], 400),
        ("deflate", lambda body: zlib.compress(body)[2:-4], 400),
        ("br", zlib.compress, 415),
    ],
)
def test_a_packed_request_is_read_or_refused(served, coding, pack, status):
    server = served()
    body = pack(json.dumps({"query": BOOK, "variables": {"id": "1"}}).encode())
    headers = {"Content-Type": "application/json", "Content-Encoding": coding}
    assert server.send("POST", "/graphql", body, headers).status == status
    assert server.stop() == (status != 200)


def test_a_body_that_unpacks_past_the_limit_gets_413_before_all_of_it_has_come(served):
    server = served()
    packed = gzip.compress(b" " * (64 << 20))
    with socket.create_connection(("127.0.0.1", server.port), 30) as wire:
        head = (
            f"POST /any HTTP/1.1\r\nHost: localhost\r\nContent-Encoding: gzip\r\nContent-Length: {len(packed)}\r\n\r\n"
        )
        wire.sendall(head.encode() + packed[: len(packed) * 2 // 3])
        assert wire.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(("coding", "unpack"), [("gzip", gzip.decompress), ("deflate", zlib.decompress)])
def test_a_reply_is_packed_as_its_header_says(served, coding, unpack):
    text = "".join(random.Random(1).choices("abcdefgh", k=200_000))
    response = {"headers": {"Content-Encoding": coding}, "body": {"text": text}}
    server = served(files={"contracts/a.yaml": json.dumps({"http": {"api": "get /text"}, "response": response})})
    reply = server.send("GET", "/text")
    assert reply.headers["Content-Encoding"] == coding
    assert unpack(reply.body).decode() == text


def document_with_fragment_arguments(choose):
    """About half of them are invalid."""

    def value():
        return choose(["true", "false", "$on", "$on", "$on"] * 4 + ["$other", "1", "null"])

    def spread(name):
        return "..." + name + choose([f"(on: {value()})"] * 12 + ["", "", "(off: true)"])

    def parameter():
        return choose(["($on: Boolean!)", "($on: Boolean! = true)", "($on: Boolean = false)"] * 5 + ["", "($on: Int)"])

    return (
        f'query Q($on: Boolean!) {{ a: book(id: "1") {{ id @skip(if: $on) {spread("A")} '
        f"{choose(['', '', spread('B')])} }} "
        f'b: book(id: "1") {{ {spread("B")} }} }} '
        f"fragment A{parameter()} on Book {{ title @include(if: $on) {spread('B')} }} "
        f"fragment B{parameter()} on Book {{ __typename pages @skip(if: {value()}) }}"
    )


def test_fragment_arguments_are_judged_and_run_as_graphql_core_does(served):
    server = served("--generate", files={"contracts/a.yaml": "[]"})
    schema, choose, verdicts = graphql.build_schema(SCHEMA), random.Random(28).choice, set()
    for _ in range(400):
        text, variables = document_with_fragment_arguments(choose), {"on": choose([True, False])}
        document = graphql.parse(text, experimental_fragment_arguments=True)
        is_valid, reply = not graphql.validate(schema, document), server.ask(text, variables).json
        assert ("data" in reply) == is_valid, text
        verdicts.add(is_valid)
        if is_valid:
            root = {"book": {"id": "1", "title": "", "pages": 1}}
            expected = graphql.execute_sync(schema, document, root, variable_values=variables)
            if not expected.errors:
                assert [list(book) for book in reply["data"].values()] == [
                    list(book) for book in expected.data.values()
                ], text
    assert verdicts == {True, False}
