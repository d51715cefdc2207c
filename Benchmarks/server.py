"""`contracts serve` under wrk, beside graphql-js; its memory over a million requests; and many subscriptions."""

import asyncio
import http.client
import json
import re
import resource
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from measure import CONTRACTS, ENVIRONMENT, ROOT, WORK, Command
from websockets.asyncio.client import connect
from websockets.typing import Subprotocol

FOLDER = WORK / "server"
SCHEMA = """
type Query { shelf(first: Int!): [Book!]! }
type Subscription { ticked: Int! }
type Book { id: ID!, title: String!, genre: Genre!, pages: Int, author: Author! }
type Author { id: ID!, name: String! }
enum Genre { FICTION HISTORY }
"""
QUERY = "query Shelf($first: Int!) { shelf(first: $first) { id title genre pages author { id name } } }"
REQUEST = json.dumps({"query": QUERY, "operationName": "Shelf", "variables": {"first": 20}})
SCRIPT = 'wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\n'
NEW_EACH_TIME = """
local count = 0
function init(arguments) round = arguments[1] end
function request()
  count = count + 1
  local text = '{"query":"query QN($vN: Int!) { aN: shelf(first: $vN) { bN: title } }","variables":{"vN":1}}'
  return wrk.format(nil, nil, nil, (text:gsub("N", round .. "_" .. count)))
end
"""
NEW_SESSIONS = """
local count = 0
function init(arguments) round = arguments[1] end
function request()
  count = count + 1
  return wrk.format(nil, "/_session/" .. round .. "-" .. math.floor(count / 10) .. "/graphql")
end
"""


@dataclass
class Server:
    url: str
    pid: int

    @property
    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024

    def answer(self) -> object:
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"))
        connection.request("POST", "/", REQUEST, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())


@contextmanager
def running(command: Command) -> Iterator[Server]:
    """Our server must pass, so it has found nothing wrong with any exchange."""
    output = subprocess.PIPE
    with subprocess.Popen(command, cwd=FOLDER, stdout=output, stderr=subprocess.DEVNULL, env=ENVIRONMENT) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().decode().strip(), process.pid)
        finally:
            process.terminate()
    if command[0] == CONTRACTS and process.returncode != 0:
        raise SystemExit(f"the server ended with status {process.returncode}; see {FOLDER}/reports")


def serve(*flags: str) -> Command:
    return [CONTRACTS, "serve", "--port", "0", *flags]


def prepare(books: int) -> object:
    author = {"id": "7", "name": "Mary Shelley"}
    shelf = [
        {"id": str(n), "title": f"Volume {n}", "genre": "FICTION", "pages": 280, "author": author} for n in range(books)
    ]
    body = {"data": {"shelf": shelf}}
    events = [{"delay": 0.5, "json": {"data": {"ticked": n}}} for n in range(10)]
    contracts = [
        {"graphQL": {"operations": "Shelf"}, "response": {"body": {"json": body}}},
        {"graphQL": {"operations": "Ticked"}, "response": {"events": events}},
    ]
    (FOLDER / "contracts").mkdir(parents=True, exist_ok=True)
    files = {
        "schema.graphql": SCHEMA,
        "body.json": json.dumps(body),
        "contracts/a.yaml": json.dumps(contracts),
        "same.lua": f"{SCRIPT}wrk.body = [[{REQUEST}]]\n",
        "sessions.lua": f"{SCRIPT}wrk.body = [[{REQUEST}]]\n{NEW_SESSIONS}",
        "new.lua": SCRIPT + NEW_EACH_TIME,
    }
    for path, text in files.items():
        (FOLDER / path).write_text(text)
    return body


def load(server: Server, script: str, seconds: int, *arguments: str) -> int:
    """How many requests were answered, over 32 connections."""
    command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-s", script, server.url, "--", *arguments]
    output = subprocess.check_output(command, cwd=FOLDER, text=True)
    count = re.search(r"(\d+) requests in", output)
    if not count or "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(f"some requests failed:\n{output}")
    return int(count[1])


def throughput(_: Path) -> None:
    for books in (1, 20):
        body = prepare(books)
        peer_command: Command = ["node", ROOT / "Benchmarks/server_peer.js", "schema.graphql", "body.json"]
        with running(serve()) as ours, running(peer_command) as peer:
            if not ours.answer() == peer.answer() == body:
                raise SystemExit("the two servers don't give the stubbed body")
            # The first round warms Node's compiler up.
            rounds = [[load(server, "same.lua", 4) / 4 for server in (ours, peer)] for _ in range(4)][1:]
        own, other = (statistics.median(column) for column in zip(*rounds, strict=True))
        print(
            f"A reply of {books} books: {own / other:.1f}x as many requests ({own:,.0f} a second, against {other:,.0f})"
        )


def memory(_: Path) -> None:
    prepare(20)
    loads = {
        "One document": "same.lua",
        "Every document, alias and variable new": "new.lua",
        "A new session every ten requests": "sessions.lua",
    }
    for title, script in loads.items():
        with running(serve("--generate")) as server:
            count, samples = 0, []
            for number in range(300):
                count += load(server, script, 2, str(number))
                if count >= 100_000:
                    samples.append((count, server.megabytes))
                if count >= 1_000_000:
                    break
        ends = " and ".join(f"{size:.0f} MB after {count:,}" for count, size in (samples[0], samples[-1]))
        print(f"{title}: {ends} requests, and at most {max(size for _, size in samples):.0f} MB")


async def events_on_one_socket(url: str) -> list[int]:
    async with connect(
        url.replace("http", "ws"), subprotocols=[Subprotocol("graphql-transport-ws")], proxy=None
    ) as socket:
        await socket.send('{"type":"connection_init"}')
        await socket.recv()
        await socket.send('{"type":"subscribe","id":"1","payload":{"query":"subscription Ticked { ticked }"}}')
        ticks = []
        while (message := json.loads(await socket.recv()))["type"] == "next":
            ticks.append(message["payload"]["data"]["ticked"])
        return ticks


async def events_in_one_reply(url: str) -> list[int]:
    reader, writer = await asyncio.open_connection("127.0.0.1", int(url.rsplit(":", 1)[1]))
    writer.write(b"GET /?query=subscription+Ticked{ticked} HTTP/1.0\r\n\r\n")
    ticks = [int(tick) for tick in re.findall(rb'"ticked":(\d+)', await reader.read())]
    writer.close()
    return ticks


def subscriptions(_: Path) -> None:
    prepare(1)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    async def measure(server: Server) -> None:
        for title, subscribe in (("WebSocket", events_on_one_socket), ("multipart", events_in_one_reply)):
            start = asyncio.get_running_loop().time()
            everyone = asyncio.gather(*(subscribe(server.url) for _ in range(1_000)))
            await asyncio.sleep(4)
            size = server.megabytes
            whole = (await asyncio.wait_for(everyone, 60)).count(list(range(10)))
            seconds = asyncio.get_running_loop().time() - start
            print(
                f"1,000 {title} subscriptions: {whole:,} got all of 5 s of events, in {seconds:.1f} s and {size:.0f} MB"
            )

    with running(serve()) as server:
        asyncio.run(measure(server))
