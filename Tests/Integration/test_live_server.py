"""The built command against a real GraphQL server (graphql-core) on loopback."""

import json
import shutil
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlparse

import graphql
import pytest

ROOT = Path(__file__).resolve().parents[2]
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
        if path == "/hang":
            server.released.wait(60)
        elif path == "/html":
            self.reply(502, "<!DOCTYPE html><h1>Bad gateway</h1>")
        elif path == "/refuse":
            error = {"errors": [{"message": f"{self.headers['Authorization']} has expired"}]}
            self.reply(401, json.dumps(error), {"WWW-Authenticate": 'Basic realm="library"'})
        elif path == "/moved":
            self.reply(302, "", {"Location": server.redirect})
        elif path == "/old" and "isRepeatable" in request["query"]:
            self.reply(400, json.dumps({"errors": [{"message": "Cannot query field isRepeatable"}]}))
        else:
            variables = request.get("variables")
            variables = json.loads(variables) if isinstance(variables, str) else variables
            result = graphql.graphql_sync(server.schema, request["query"], server.data, variable_values=variables)
            self.reply(200, json.dumps(result.formatted))

    def reply(self, status, body, headers=None):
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

    def start(sdl=SDL, data=DATA):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.schema, server.data, server.requests = graphql.build_schema(sdl), data, []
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
        command = [ROOT / ".build/debug/contracts", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        result.text = result.stdout + result.stderr
        files = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
        assert not any(TOKEN in text for text in [result.text, *files])
        return result

    return run


def cases(result, status):
    return {case["name"]: case for case in json.loads(result.stdout)["cases"] if case["status"] == status}


@pytest.mark.parametrize("path", ["/graphql", "/old"])
def test_a_live_schema_is_the_same_as_its_sdl(serve, contracts, path):
    server = serve()
    assert contracts("verify", "--schema", server.url + path, *AUTH).returncode == 0
    assert contracts("diff", "schema/schema.graphql", server.url + path).stdout == "No changes.\n"
    assert graphql.build_schema(contracts("schema", server.url + path).stdout).get_type("SearchResult")
    assert server.requests[0][1] == f"Bearer {TOKEN}"


def test_a_matching_server_passes_and_unsafe_contracts_are_skipped(serve, contracts):
    server = serve()
    result = contracts("verify", "--provider", server.url, "--format", "json", *AUTH)
    reasons = {name: case["reason"].split(": ", 1)[1] for name, case in cases(result, "skipped").items()}
    assert result.returncode == 0
    assert reasons == {
        "Any other book": "it has no real value for $id",
        "Borrowing while offline": "it stubs a failure",
        "Borrowing succeeds": "it is a mutation; pass --allow-mutations to send it",
        "Signed out": "it stubs a failure",
        "Cover images": "it isn't GraphQL",
    }
    names = sorted(request["operationName"] for request, _ in server.requests)
    assert names == ["BookDetails", "Search", "Shelf", "Viewer", "getConfig"]


def test_a_drifted_server_fails(serve, contracts):
    sdl = SDL.replace("title: String!", "title: String").replace("featureFlag", "flag")
    server = serve(sdl, {**DATA, "book": {**BOOK, "title": None}})
    failed = cases(contracts("verify", "--provider", server.url, "--format", "json"), "failed")
    assert {name: case["findings"][0]["code"] for name, case in failed.items()} == {
        "Middlemarch": "null-value",
        "getConfig": "provider-failed",
    }
    result = contracts("verify", "--schema", server.url)
    assert result.returncode == 1 and "Book.title changed from String! to String" in result.stdout


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/refuse", "401"), ("/html", "502 with an HTML page"), ("/hang", "timed out after 1 s"), (None, "connection")],
)
def test_a_server_of_no_use_is_explained(serve, contracts, path, cause):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = serve().url + path if path else f"http://127.0.0.1:{closed.getsockname()[1]}"
        for flag, status in (("--schema", 2), ("--provider", 1)):
            result = contracts("verify", flag, url, "--timeout", "1", "--html", "a.html", *AUTH)
            assert result.returncode == status and cause in result.text


def test_a_redirect_is_followed_only_on_the_same_host(serve, contracts):
    server, other = serve(), serve()
    server.redirect = "/graphql"
    assert contracts("verify", "--schema", server.url + "/moved", *AUTH).returncode == 0
    server.redirect = other.url
    for flag in ("--schema", "--provider"):
        assert "another host" in contracts("verify", flag, server.url + "/moved", *AUTH).text
    assert other.requests == []


def test_generate_records_real_replies(serve, contracts, tmp_path):
    server = serve(data={**DATA, "viewer": {"name": f"holder of {TOKEN}"}})
    for path in (tmp_path / "contracts").glob("*.yaml"):
        path.unlink()
    (tmp_path / ".contracts.yml").write_text("client: apollo-ios")
    result = contracts("generate", "--provider", server.url, "--variables", '{"id": "1"}', *AUTH)
    assert "Wrote 4 contracts" in result.stdout and "Skipped Borrow: it is a mutation" in result.stdout
    assert "title: Frankenstein" in (tmp_path / "contracts/BookDetails.yaml").read_text()
    variables = ["--variables", '{"input": {"bookID": "1"}}']
    assert contracts("generate", "Borrow", "--provider", server.url, "--allow-mutations", *variables).returncode == 0
    assert contracts("verify", "--strict").returncode == 0
