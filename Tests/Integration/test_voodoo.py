"""`contracts serve --voodoo`, and scripts under the server and `verify`."""

import json
import os
import re
import subprocess

import pytest
from conftest import COMMAND, ROOT
from loopback import SDL
from serving import eventually

ENDPOINTS = """
- { http: { api: get /users/:id }, response: { status: 200, body: { text: anyone } }, comment: ignored }
- { http: { api: get /users/me }, response: { status: 200, body: { json: { admin: no }, yaml: a } } }
- { http: { api: get /users/:id/loans }, response: { status: 200, body: { text: off } } }
- { http: { api: get /covers/*.png }, response: { status: 200, url: /unused, body: { file: cover.txt } } }
- { http: { api: "get /covers/${name}.jpg" }, response: { status: 500 }, javascriptFile: name.js }
- { http: { api: get /all/** }, response: { status: 404, body: { text: unsent } } }
- { http: { api: get /moved }, response: { status: 301, url: /new, headers: { a: b }, body: { text: unsent } } }
- { http: { api: get /page }, response: { status: 200, body: { template: page, templateData: { n: 1 } } } }
- http: { api: post /form }
  javascript: |
    function response(request) {
      return Response.created(Body.json([request.formParameters, request.body.byteLength, request.pathComponents]));
    }
- ../more
"""
FILES = {
    "stubs/a.yml": ENDPOINTS,
    "stubs/name.js": "function response(request) { return Response.ok(Body.text(request.pathParameters.name)) }",
    "stubs/unread.yaml": "openapi: 3",
    "more/b.yml": """
- { graphQL: { method: post, query: "query A { books { id } } query B { book(id: 1) { id } }" },
    response: { status: 200, body: { yaml: { data: 1 } } } }
- { graphQL: { method: post, query: "{ books { id } }" },
    response: { status: 200, body: { json: { data: { books: [] } } } } }
""",
    "cover.txt": "cover",
    "mustache/page.json": '{"n": "{{n}}{{unknown}}", "part": {{> parts/host}}}',
    "mustache/parts/host.json": '"{{mockServer}}"',
    "first/a.txt": "first",
    "last/a.txt": "last",
}
FLAGS = ["--voodoo", "--config", "stubs", "-t", "mustache", "-f", "first", "--file-dir", "last", "--verbose"]


@pytest.fixture
def voodoo(served):
    return served(*FLAGS, files=FILES)


@pytest.mark.parametrize(
    ("path", "status", "content_type", "body"),
    [
        ("/users/7", 200, "text/plain", "anyone"),
        ("/users/me", 200, "application/json", '{"admin":false}'),
        ("/users/7/loans", 200, "text/plain", "off"),
        ("/users/me/loans", 404, "text/plain", "No endpoint registered for: GET /users/me/loans"),
        ("/covers/a.png", 200, "application/json", "cover"),
        ("/covers/emma.jpg", 200, "text/plain", "emma"),
        ("/all/a/b", 404, None, ""),
        ("/all", 404, "text/plain", "No endpoint registered for: GET /all"),
        ("/moved", 301, None, ""),
        ("/page", 200, "application/json", '{"n": "1", "part": "HOST"}'),
        ("/a.txt", 200, "text/plain; charset=utf-8", "last"),
    ],
)
def test_a_request_gets_what_voodoo_would_send(voodoo, path, status, content_type, body):
    reply = voodoo.send("GET", path)
    body = body.replace("HOST", f"127.0.0.1:{voodoo.port}")
    assert (reply.status, reply.headers["Content-Type"], reply.body.decode()) == (status, content_type, body)


def test_a_script_reads_a_form(voodoo):
    reply = voodoo.send("POST", "/form", "a=1&a=2+3", {"Content-Type": "application/x-www-form-urlencoded"})
    assert (reply.status, reply.json) == (201, [{"a": "2 3"}, 9, ["/", "form"]])


@pytest.mark.parametrize(
    ("request_", "body"),
    [
        ({"query": "query A { books { id } } query B { book(id: 1) { id } }", "operation": "B"}, b"data: 1\n"),
        ({"query": "{ books { id title } }"}, b'{"data":{"books":[]}}'),
        ({"query": "query A { books { id } }"}, b"no stub answers"),
    ],
)
def test_graphql_is_matched_as_voodoo_does(voodoo, request_, body):
    assert voodoo.send("POST", "/graphql", json.dumps(request_), {"Content-Type": "application/json"}).body.startswith(
        body
    )


def test_the_manuals_example_remembers_a_loan_across_a_reload(served):
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/scripts.md").read_text(), re.DOTALL)[1]
    server = served(files={"schema.graphql": SDL, "contracts/a.yaml": example})

    def loans():
        return server.ask("query MyLoans { viewer { loans { id book { id } } } }").json["data"]["viewer"]["loans"]

    server.ask("mutation Borrow($book: ID!) { borrowBook(input: { bookID: $book }) { id } }", {"book": "7"})
    server.project.write({"contracts/b.yaml": "[]"})
    eventually(lambda: "Reloaded" in server.log)
    assert loans() == [{"id": "1", "book": {"id": "7"}}]
    server.send("POST", "/_admin/reset")
    assert loans() == []
    assert server.stop() == 0
    assert server.project.run("verify", "--strict").returncode == 0


def test_a_posted_contract_brings_in_no_partial(served):
    server = served(files={"contracts/templates/a.json": "secret"})
    contract = '{ http: { api: get /a }, unchecked: no partial, response: { body: { text: "{{> a}}" } } }'
    server.send("POST", "/_admin/contracts", contract)
    assert server.send("GET", "/a").body == b"{{> a}}"


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="it asks glibc's loader")
@pytest.mark.parametrize(("reply", "loads"), [("response: { status: 200 }", False), ("javascript: a", True)])
def test_the_engine_is_loaded_only_for_a_script(project, reply, loads):
    project.write({"schema.graphql": SDL, "contracts/a.yaml": f"{{ http: {{ api: get /a }}, {reply} }}"})
    environment = {**os.environ, "LD_DEBUG": "files"}
    result = subprocess.run([COMMAND, "verify"], cwd=project.folder, env=environment, capture_output=True, text=True)
    assert ("javascriptcore" in result.stderr) == loads
