"""What real servers demand of a client, and what they echo back."""

import email.utils
import html
import json
import time
from urllib.parse import quote

import graphql
import pytest
from loopback import AUTH, SDL

SMALL = "type Query { n(id: ID): Int } type Mutation { m: Int }"


@pytest.fixture
def ask(project, serve):
    """Sends one operation to a server, and returns the run and the server."""

    def run(script=lambda handler, request: None, *flags, operation="query N { n }", selector=""):
        server = serve(SMALL, {"n": 1, "m": 1}, script)
        key = "m" if operation.startswith("mutation") else "n"
        body = json.dumps({"data": {key: 1}})
        contract = f"graphQL: {{ operations: N{selector} }}\nresponse: {{ body: {{ json: {body} }} }}"
        project.write({"schema.graphql": SMALL, "contracts/app.graphql": operation, "contracts/n.yaml": contract})
        return project.run("verify", "--provider", server.url, "--allow-mutations", *flags), server

    return run


def in_turn(*replies):
    replies = list(replies)
    return lambda handler, request: replies.pop(0) if replies else None


def test_each_request_has_a_connection_of_its_own(ask):
    ports = []

    def keep_alive(handler, _):
        handler.protocol_version = "HTTP/1.1"
        handler.close_connection = handler.headers["Connection"] == "close"
        ports.append(handler.client_address[1])
        return (429, "", {"Retry-After": "0.1"}) if len(ports) == 1 else None

    result, _ = ask(keep_alive)
    assert (result.returncode, len(set(ports))) == (0, 2)


def test_a_get_says_that_it_is_no_forgery(ask):
    result, server = ask(selector=", method: GET")
    method, _, headers = server.heads[0]
    assert (result.returncode, method, headers["Apollo-Require-Preflight"]) == (0, "GET", "true")


@pytest.mark.parametrize(
    ("operation", "selector"),
    [
        ("query N($d: Boolean!) { n ... @defer(if: $d) { n } }", ""),
        ("query N($d: Boolean!) { n ... @defer(if: $d) { n } }", ", variables: { d: true }"),
        ("query N($id: ID!) { n local(id: $id) @client ...F @client } fragment F on Query { other }", ""),
    ],
)
def test_what_only_the_client_uses_is_not_sent(ask, operation, selector):
    result, server = ask(operation=operation, selector=selector)
    assert result.returncode == 0, result.stdout
    assert "$" not in server.requests[0][0]["query"] and "variables" not in server.requests[0][0]


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("after", [{}, {"Retry-After": "0"}, {"Retry-After": email.utils.formatdate(0, usegmt=True)}])
def test_a_busy_server_is_asked_again(ask, status, after):
    result, server = ask(in_turn((status, "", after), (status, "", after)))
    assert (result.returncode, len(server.requests)) == (0, 3)


def test_a_retry_waits_as_long_as_it_is_told(ask):
    times = []
    busy = in_turn((429, "", {"Retry-After": "1"}))
    result, _ = ask(lambda *arguments: times.append(time.monotonic()) or busy(*arguments))
    assert result.returncode == 0 and times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("operation", "status", "after", "sent"),
    [
        ("query N { n }", 429, "0", 4),
        ("query N { n }", 503, "3600", 1),
        ("query N { n }", 503, "Fri, 31 Dec 2100 23:59:59 GMT", 1),
        ("mutation N { m }", 503, "0", 1),
    ],
)
def test_retries_are_bounded(ask, operation, status, after, sent):
    result, server = ask(lambda *_: (status, "", {"Retry-After": after}), operation=operation)
    assert (result.returncode, len(server.requests)) == (1, sent) and f"answered {status}" in result.stdout


def test_a_first_part_is_no_whole_reply(ask):
    result, _ = ask(in_turn((200, {"data": {}, "hasNext": True})), operation="query N { ... @defer { n } }")
    assert result.returncode == 1 and "only a first part" in result.stdout


def test_data_under_a_failing_status_is_a_finding(ask):
    result, _ = ask(in_turn((500, {"data": {"n": 1}})))
    assert result.returncode == 1 and "answered 500 with data" in result.stdout


@pytest.mark.parametrize(("status", "method"), [(303, "GET"), (307, "POST")])
def test_see_other_is_followed_with_get(ask, status, method):
    result, server = ask(in_turn((status, "", {"Location": "/result"}), (200, {"data": {"n": 1}})))
    assert result.returncode == 0 and server.heads[1][:2] == (method, "/result")


@pytest.mark.parametrize(
    ("path", "reply", "status", "words"),
    [
        ("/sdl", (200, SDL), 0, "type Query"),
        ("/sdl", (401, ""), 2, "answered 401"),
        ("/schema.graphql", (401, ""), 2, "answered 401"),
        ("/sdl", (200, "Hello"), 2, "answered 405"),
    ],
)
def test_a_schema_file_is_fetched_with_get(serve, contracts, path, reply, status, words):
    server = serve(script=lambda handler, _: reply if handler.command == "GET" else (405, ""))
    result = contracts("schema", server.url + path)
    assert result.returncode == status and words in result.text


def test_graphql_js_15_is_asked_for_deprecated_inputs(serve, contracts):
    def answer(handler, request):
        if "specifiedByURL" in request["query"]:
            return 400, {"errors": [{"message": 'Cannot query field "specifiedByURL"'}]}
        query = request["query"].replace("specifiedByUrl", "specifiedByUrl: specifiedByURL")
        return 200, graphql.graphql_sync(handler.server.schema, query).formatted

    sdl = 'type Query { a(old: Int @deprecated): U } scalar U @specifiedBy(url: "urn:u")'
    printed = contracts("schema", serve(sdl, script=answer).url).stdout
    assert "old: Int @deprecated" in printed and "urn:u" in printed


def test_nine_wrappers_arrive(serve, contracts):
    assert "[[[[Int!]!]!]!]!" in contracts("schema", serve("type Query { a: [[[[Int!]!]!]!]! }").url).stdout


SECRET = 'Zq9/x+Kk=&Pw4"rT7mN'
ECHOES = [SECRET, quote(SECRET, safe=""), quote(quote(SECRET)).lower(), html.escape(SECRET), SECRET[:14] + "..."]


def assert_hidden(project, result):
    written = [path.read_text() for path in project.folder.rglob("out.*")]
    for text in [result.stdout, result.stderr, *written]:
        assert not any(part in text.lower() for part in ("zq9", "pw4", "rt7mn")), text


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize("form", ["text", "json", "github"])
def test_a_header_is_hidden_in_a_reply(ask, project, echo, form):
    reply = {"data": {"n": echo, echo: 1}, "errors": [{"message": f"bad {echo}", "path": [echo]}]}
    flags = ["--header", f"X-Key: {SECRET}", "--format", form, "--junit", "out.xml", "--html", "out.html"]
    result, _ = ask(lambda *_: (200, reply), *flags)
    assert result.returncode == 1 and "[hidden]" in result.stdout
    assert_hidden(project, result)
    assert_hidden(project, ask(lambda *_: (200, reply), *flags, "--write-baseline", "out.json")[0])


@pytest.mark.parametrize("echo", ECHOES)
def test_a_header_is_hidden_in_a_download(serve, project, echo):
    project.write({"old.graphql": SMALL})
    prose = json.dumps(echo)
    described = f"{prose} type Query {{ n(k: ID = {json.dumps(SECRET)}): Int @deprecated(reason: {prose}) }}"
    for text in (f"type Query {{ {'x ' * 20}# {echo}", f"type Query {{ n: Gone }} # {'x' * 84} {echo}", described):
        url = serve(script=lambda *_, text=text: (200, text)).url + "/schema.graphql"
        for command in (["schema"], ["schema", "--check"], ["diff", "--junit", "out.xml", "old.graphql"]):
            assert_hidden(project, project.run(*command, url, "--header", f"X-Key: {SECRET}"))


def test_a_common_word_in_a_header_spoils_no_report(serve, contracts):
    result = contracts("verify", "--provider", serve().url, "--format", "json", *AUTH, "--header", "X-App: contracts")
    assert all(case["file"].startswith("contracts/") for case in json.loads(result.stdout)["cases"])
