"""A real GraphQL server (graphql-core) on loopback, and fixtures that run the command against it."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

import graphql
import pytest
from conftest import COMMAND, ROOT

SDL = (ROOT / "schema/schema.graphql").read_text()
TOKEN = "s3cret-t0ken-value"
AUTH = ["--header", f"Authorization: Bearer {TOKEN}"]
AUTHOR = {"__typename": "Author", "id": "9", "name": "Mary Shelley"}
BOOK = {"__typename": "Book", "id": "1", "title": "Frankenstein", "genre": "FICTION", "pages": 280, "author": AUTHOR}
DATA = {
    "featureFlag": False,
    "book": BOOK,
    "shelf": [BOOK],
    "search": [BOOK, AUTHOR],
    "viewer": {"name": "Ada"},
    "borrowBook": {"id": "3", "due": "2025-03-01"},
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({key: values[0] for key, values in parse_qs(urlparse(self.path).query).items()})

    def do_POST(self):
        self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def answer(self, request):
        server, path = self.server, urlparse(self.path).path
        server.requests.append((request, self.headers["Authorization"]))
        server.heads.append((self.command, path, self.headers))
        if (scripted := server.script(self, request)) is not None:
            self.reply(*scripted)
        elif path == "/hang":
            server.released.wait(60)
        elif path == "/html":
            self.reply(502, "<!DOCTYPE html><h1>Bad gateway</h1>")
        elif path == "/refuse":
            error = {"errors": [{"message": f"{self.headers['Authorization']} has expired"}]}
            self.reply(401, json.dumps(error), {"WWW-Authenticate": 'Basic realm="library"'})
        elif path == "/moved":
            self.reply(302, "", {"Location": server.redirect})
        elif path == "/old" and "isRepeatable" in request.get("query", ""):
            self.reply(400, json.dumps({"errors": [{"message": "Cannot query field isRepeatable"}]}))
        elif "query" not in request:
            self.reply(400, json.dumps({"errors": [{"message": "Must provide a query"}]}))
        else:
            variables = request.get("variables")
            variables = json.loads(variables) if isinstance(variables, str) else variables
            result = graphql.graphql_sync(server.schema, request["query"], server.data, variable_values=variables)
            self.reply(200, json.dumps(result.formatted))

    def reply(self, status, body, headers=None):
        body = body if isinstance(body, str) else json.dumps(body)
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body.encode())), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(sdl=SDL, data=DATA, script=lambda handler, request: None):
        """`script` may answer a request in the server's place, with a status, a body and headers."""
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.schema, server.data, server.requests = graphql.build_schema(sdl), data, []
        server.script, server.heads = script, []
        server.released, server.url = threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.released.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def contracts(tmp_path):
    """Runs the command in a copy of the example, and checks that the token shows up nowhere."""
    for name in ("schema", "contracts"):
        shutil.copytree(ROOT / name, tmp_path / name)

    def run(*arguments):
        command = [COMMAND, *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        result.text = result.stdout + result.stderr
        files = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
        assert not any(TOKEN in text for text in [result.text, *files])
        return result

    return run
