"""A running `contracts serve`, and the project that its tests share."""

import http.client
import json
import signal
import subprocess
import time
from dataclasses import dataclass

import pytest
from conftest import COMMAND

SCHEMA = """
"The library." schema { query: Query mutation: Mutation subscription: Subscription }
type Query { book(id: ID!): Book, books(genre: Genre = FICTION, near: Near = {shelves: [1, 2]}): [Book!]! }
type Mutation { borrow(id: ID!): Book }
type Subscription { changed: Book! }
interface Node { id: ID! }
"One work." type Book implements Node { id: ID!, title: String!, pages: Int, old: Int @deprecated(reason: "Gone") }
union Found = Book
enum Genre { FICTION HISTORY @deprecated }
input Near { shelves: [Int!], room: String = "a \\"b\\"" }
input Key @oneOf { id: ID, title: String }
scalar Time @specifiedBy(url: "https://example.com/time")
directive @cached(seconds: Int = 1) repeatable on FIELD | QUERY
"""

CONTRACTS = """
- graphQL: { operations: Book, variables: { id: "1" } }
  response: { body: { fill: { book: { title: Emma, pages: 300 } } } }
- graphQL: { operations: Book }
  scenario: missing
  response: { body: { json: { data: { book: null } } } }
- graphQL: { operations: Changed }
  response:
    events:
      - json: { data: { changed: { id: "1" } } }
      - { delay: 0.6, fill: { changed: { id: "2" } } }
- graphQL: { operations: Dropped }
  response: { events: [{ fill: { changed: { id: "1" } } }], then: drop }
- graphQL: { operations: Once }
  times: 1
  response: { body: { fill: { book: { title: Once } } } }
"""

BOOK = "query Book($id: ID!) { book(id: $id) { title } }"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Served:
    def __init__(self, project, arguments):
        self.project, self.log_path = project, project.folder / "log.txt"
        with self.log_path.open("w") as log:
            command = [COMMAND, "serve", "--port", "0", *arguments]
            self.process = subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, stderr=log, text=True)
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:"), self.log
        self.port = int(self.url.rsplit(":", 1)[1])

    @property
    def log(self):
        return self.log_path.read_text()

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def ask(self, query, variables=None, headers=None):
        body = json.dumps({"query": query, "variables": variables})
        return self.send("POST", "/graphql", body, {"Content-Type": "application/json", **(headers or {})})

    def title(self):
        return (self.ask(BOOK, {"id": "1"}).json["data"]["book"] or {}).get("title")

    def stop(self, number=signal.SIGTERM):
        """Returns its exit status."""
        self.process.send_signal(number)
        return self.process.wait(30)


@pytest.fixture
def served(project):
    """Starts a server on the shared project, in which `files` take the place of its own."""
    servers = []

    def start(*arguments, files=None):
        project.write({"schema.graphql": SCHEMA, "contracts/a.yaml": CONTRACTS, **(files or {})})
        servers.append(Served(project, arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.communicate()
