"""`contracts serve` as a command: its verdict, its admin routes, reloading, files and recording."""

import json
import signal
import sys
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from loopback import SDL, TOKEN
from serving import BOOK, CONTRACTS, SCHEMA, eventually

ONCE = 'query Once { book(id: "1") { title } }'
JSON = {"Content-Type": "application/json"}
STRICT = {"Accept": "application/graphql-response+json"}


def book(title):
    return f"{{ graphQL: {{ operations: Book }}, response: {{ body: {{ fill: {{ book: {{ title: {title} }} }} }} }} }}"


def failures(project, path="reports/serve.xml"):
    return [failure.get("type") for failure in ElementTree.fromstring(project.read(path)).iter("failure")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_run_with_right_exchanges_passes(served, number):
    server = served("--junit", "out.xml")
    assert server.title() == "Emma"
    assert server.stop(number) == 0
    assert '<testcase name="Book"' in server.project.read("out.xml")
    assert "200 POST /graphql Book: Book" in server.log


@pytest.mark.parametrize(
    ("query", "variables", "headers", "status", "code"),
    [
        (BOOK, {"id": "2"}, {}, 404, "unmatched-request"),
        (BOOK, {"id": True}, {}, 200, "invalid-variable"),
        (BOOK, {}, STRICT, 400, "invalid-variable"),
        ("{", {}, STRICT, 400, "syntax-error"),
        (BOOK + ONCE, {"id": "1"}, STRICT, 400, "invalid-request"),
        (BOOK, {"id": "1"}, {"Content-Type": "application/x-www-form-urlencoded"}, 415, "invalid-request"),
        (BOOK, [1], {}, 400, "invalid-request"),
        (None, {}, {}, 400, "invalid-request"),
        ("subscription Changed { changed { id } }", {}, {"Accept": "application/json"}, 406, "invalid-request"),
    ],
)
def test_a_bad_request_gets_errors_and_fails_the_run(served, query, variables, headers, status, code):
    server = served()
    reply = server.ask(query, variables, headers)
    assert (reply.status, list(reply.json)) == (status, ["errors"])
    assert server.stop() == 1
    assert failures(server.project) == [code]


PERSISTED = {"persistedQuery": {"version": 1, "sha256Hash": "a"}}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"operationName": "Other", "extensions": PERSISTED}, "unmatched-request"),
        ({"operationName": "Book", "variables": {"id": "1"}}, "invalid-request"),
        ({"operationName": "Book", "extensions": PERSISTED}, "invalid-variable"),
    ],
)
def test_a_request_with_no_text_is_still_judged(served, body, code):
    server = served(files={"contracts/a.yaml": book("Emma"), "contracts/app.graphql": BOOK})
    server.send("POST", "/", json.dumps(body), JSON)
    server.send("POST", "/_admin/reset")
    assert (server.stop(), failures(server.project)) == (1, [code])


def test_an_http_contract_hides_no_syntax_error(served):
    server = served(files={"contracts/a.yaml": "{ http: { api: post /graphql }, response: { status: 500 } }"})
    assert server.ask("{ book").status == 500
    assert (server.stop(), failures(server.project)) == (1, ["syntax-error"])


@pytest.mark.parametrize(("rules", "expected"), [("{}", ["unchecked-body"]), ("{ unchecked-body: warning }", [])])
def test_graphql_that_met_no_schema_fails_unless_that_is_waived(project, rules, expected):
    project.write({".contracts.yml": f"rules: {rules}"})
    project.write({"contracts/a.yaml": "{ graphQL: { query: '{ a }' }, response: { body: { json: { data: 1 } } } }"})
    script = "import os, http.client as h; c = h.HTTPConnection(os.environ['CONTRACTS_URL'][7:]); "
    script += "c.request('GET', '/?query={a}'); c.getresponse()"
    assert project.run("serve", "--port", "0", "--", sys.executable, "-c", script).returncode == len(expected)
    assert failures(project) == expected


def test_a_schema_that_goes_is_a_broken_edit(served):
    server = served()
    (server.project.folder / "schema.graphql").unlink()
    eventually(lambda: "wasn't loaded" in server.log)
    assert "errors" in server.ask("{ books { titel } }").json


def test_a_run_that_is_killed_leaves_no_passing_report(served):
    served().stop()
    server = served()
    server.stop(signal.SIGKILL)
    assert 'errors="1"' in server.project.read("reports/serve.xml")


def test_a_mutation_over_get_is_refused(served):
    reply = served("--generate").send("GET", "/any/path?query=" + quote('mutation { borrow(id: "1") { id } }'))
    assert (reply.status, reply.headers["Allow"]) == (405, "POST")


def test_an_invalid_request_uses_up_no_answer(served):
    server = served()
    assert "errors" in server.ask(ONCE.replace("title", "titel")).json
    assert server.ask(ONCE).json["data"] == {"book": {"title": "Once"}}


def test_a_rest_request_may_have_a_query_of_its_own(served):
    contract = "{ http: { api: 'get http://127.0.0.1:9/search?query=red+shoes' }, response: { body: { text: shoes } } }"
    server = served(files={"contracts/b.yaml": contract})
    assert server.send("GET", "/search?query=red+shoes").body == b"shoes"
    assert server.stop() == 0


@pytest.mark.parametrize(("asks", "status"), [(True, 1), (False, 0)])
def test_an_impossible_reply_fails_the_run_if_it_is_sent(served, asks, status):
    server = served(files={"contracts/a.yaml": book("7")})
    assert not asks or server.title() == 7
    assert server.stop() == status
    assert "[wrong-type]" in server.log


def test_a_reply_is_checked_against_each_request_that_gets_it(served):
    contract = "{ graphQL: { operations: B }, response: { body: { json: { data: { book: { title: Emma } } } } } }"
    server = served(files={"contracts/a.yaml": contract})
    for wanted in (False, False, True):
        server.ask('query B($all: Boolean!) { book(id: "1") { title pages @include(if: $all) } }', {"all": wanted})
    assert [len(request["findings"]) for request in server.send("GET", "/_admin/requests").json] == [0, 0, 1]
    assert server.stop() == 1


def test_a_reset_returns_to_the_start_but_hides_no_failure(served):
    server = served()
    server.ask(ONCE)
    assert server.ask(ONCE).status == 404
    server.send("PUT", "/_admin/scenario/missing")
    server.send("POST", "/_admin/contracts", book("Posted"))
    server.send("PUT", "/_admin/delay/3600")
    server.send("POST", "/_admin/reset")
    assert [server.send("GET", f"/_admin/{route}").json for route in ("requests", "findings")] == [[], []]
    assert (server.title(), server.ask(ONCE).status) == ("Emma", 200)
    assert server.send("POST", "/_admin/shutdown").status == 200
    assert server.process.wait(30) == 1


def test_a_scenario_is_chosen_and_cleared(served):
    server = served("--scenario", "missing")
    assert server.title() is None
    server.send("DELETE", "/_admin/scenario")
    assert server.title() == "Emma"
    assert "did you mean missing" in server.send("PUT", "/_admin/scenario/mising").json["errors"][0]["message"]
    server.send("PUT", "/_admin/scenario/missing")
    assert server.send("GET", "/_admin/scenario").json == {"scenario": "missing", "scenarios": ["missing"]}


def test_requests_are_listed_with_their_stub_and_no_header(served):
    server = served()
    server.ask(BOOK, {"id": "1"}, {"Authorization": TOKEN})
    listed = server.send("GET", "/_admin/requests")
    wanted = {"operationName": "Book", "variables": {"id": "1"}, "status": 200, "file": "contracts/a.yaml", "line": 2}
    assert wanted.items() <= listed.json[0].items()
    assert TOKEN not in listed.body.decode()


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (book("7"), "wrong-type"),
        ("- contracts/a.yaml", "invalid-contract"),
        ('["contracts/a.yaml"]', "invalid-contract"),
        ("{ http: { api: get /a }, response: { body: { file: schema.graphql } } }", "invalid-contract"),
        ("{ http: { api: get /a }, response: { events: [{ template: a }] } }", "invalid-contract"),
        ("{ http: { api: get /a }, javascript: a }", "invalid-contract"),
        ("", "invalid-contract"),
        ("{ a", "invalid-yaml"),
    ],
)
def test_posted_contracts_must_fit_and_stand_alone(served, text, code):
    server = served()
    reply = server.send("POST", "/_admin/contracts", text)
    assert (reply.status, reply.json["findings"][0]["code"]) == (422, code)
    assert server.title() == "Emma"


def test_an_edit_is_loaded_and_keeps_the_rest_of_the_state(served):
    server = served(
        files={
            "contracts/b.yaml": "{ http: { api: get /b }, response: { body: { file: b.txt } } }",
            "contracts/b.txt": "1",
        }
    )
    server.ask(ONCE)
    server.send("POST", "/_admin/contracts", book("Posted"))
    server.project.write({"contracts/b.txt": "22"})
    eventually(lambda: server.send("GET", "/b").body == b"22")
    assert (server.title(), server.ask(ONCE).status) == ("Posted", 404)


def test_a_new_file_in_a_new_folder_is_loaded(served):
    server = served()
    server.project.write({"contracts/0/first.yaml": book("New")})
    eventually(lambda: server.title() == "New")


@pytest.mark.parametrize(
    "edit",
    [
        {"contracts/a.yaml": "- { a"},
        {"contracts/a.yaml": book("7")},
        {"schema.graphql": SCHEMA.replace("title: String!", "title: Int!")},
        {".contracts.yml": "shema: 1"},
    ],
)
def test_a_broken_edit_leaves_the_last_good_state(served, edit):
    server = served()
    server.project.write(edit)
    eventually(lambda: "wasn't loaded" in server.log)
    assert server.title() == "Emma"
    mended = CONTRACTS.replace("Emma", "Mended")
    server.project.write({"contracts/a.yaml": mended, "schema.graphql": SCHEMA, ".contracts.yml": "{}"})
    eventually(lambda: server.title() == "Mended")
    eventually(lambda: "Reloaded" in server.log)
    assert server.stop() == 0


@pytest.mark.parametrize(
    ("path", "ending", "status"), [("?query={__typename}", 0, 0), ("?query={__typename}", 3, 1), ("nothing", 0, 1)]
)
def test_a_run_with_a_command_fails_if_either_did(project, path, ending, status):
    project.write({"schema.graphql": SCHEMA})
    script = f"""
import http.client, os, sys
assert os.environ["CONTRACTS_URL"] == os.environ["TEST_RUNNER_CONTRACTS_URL"]
connection = http.client.HTTPConnection(os.environ["CONTRACTS_URL"].removeprefix("http://"))
connection.request("GET", "/{path}")
connection.getresponse()
sys.exit({ending})
"""
    assert project.run("serve", "--port", "0", "--", sys.executable, "-c", script).returncode == status


def test_a_signal_reaches_the_command(served):
    server = served("--", "sh", "-c", "echo ready; exec sleep 600")
    server.process.stdout.readline()
    assert server.send("POST", "/_admin/shutdown").status == 409
    assert server.stop() == 1
    assert "was ended by signal 15" in server.log


@pytest.mark.parametrize(("rules", "status"), [("{}", 1), ("{ missing-request: warning }", 0)])
def test_a_command_that_sent_no_request_fails_unless_that_is_waived(project, rules, status):
    project.write({".contracts.yml": f"rules: {rules}"})
    result = project.run("serve", "--port", "0", "--", "true")
    assert (result.returncode, "rules: { missing-request: warning }" in result.stderr) == (status, True)


def test_a_server_that_is_stopped_unused_only_warns(served):
    server = served()
    assert (server.stop(), "no request came" in server.log) == (0, True)


@pytest.mark.parametrize(
    ("method", "route", "body", "code"),
    [
        ("PUT", "scenario/mising", None, "unknown-scenario"),
        ("PUT", "delay/soon", None, "invalid-request"),
        ("POST", "contracts", book("7"), "invalid-request"),
        ("POST", "rest", None, "invalid-request"),
    ],
)
@pytest.mark.parametrize("is_waived", [False, True])
def test_a_refused_admin_request_fails_unless_that_is_waived(served, method, route, body, code, is_waived):
    waiver = f"rules: {{ {code}: warning }}"
    server = served(files={".contracts.yml": waiver if is_waived else "{}"})
    assert server.send(method, f"/_admin/{route}", body).status >= 400
    assert (server.stop(), failures(server.project)) == ((0, []) if is_waived else (1, [code]))
    assert waiver in server.log


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/favicon.ico", {}, 404),
        ("GET", "/apple-touch-icon-precomposed.png", {}, 404),
        ("GET", "/_admin/typo", {"User-Agent": "Mozilla/5.0"}, 404),
        ("POST", "/_admin/reset", {"Origin": "https://page.example"}, 403),
        ("POST", "/graphql", {"Origin": "https://page.example"}, 403),
    ],
)
def test_what_a_browser_asks_on_its_own_fails_no_run(served, method, path, headers, status):
    server = served()
    assert (server.title(), server.send(method, path, headers=headers).status) == ("Emma", status)
    assert server.stop() == 0


def test_a_stub_may_answer_for_the_favicon(served):
    server = served(files={"contracts/b.yaml": "{ http: { api: get /favicon.ico }, response: { body: { text: a } } }"})
    assert server.send("GET", "/favicon.ico").body == b"a"


@pytest.mark.parametrize(("asks", "expected"), [(True, ["unread-entry"]), (False, [])])
def test_an_edit_that_never_loads_fails_the_run_if_old_files_answer(served, asks, expected):
    server = served()
    server.title()
    server.project.write({"contracts/a.yaml": book("7")})
    eventually(lambda: "wasn't loaded" in server.log)
    assert not asks or server.title() == "Emma"
    assert (server.stop(), failures(server.project)) == (len(expected), expected)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--port", "9-8"], "--port must be"),
        (["--host", "nowhere"], "must be an IP address"),
        (["--scenario", "a"], "no stub has it"),
        (["--files", "nowhere"], "doesn't exist"),
        (["--generate"], "no schema was found"),
        (["--cors", "studio"], "must be an origin"),
        (["--port", "0", "--", "./nothing"], "can't run"),
        (["nowhere"], "doesn't exist"),
    ],
)
def test_a_server_that_cant_run_says_why(project, arguments, words):
    result = project.run("serve", *arguments)
    assert (result.returncode, words in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("path", "headers", "status", "body"),
    [
        ("/a%20b.css", {}, 200, b"0123456789"),
        ("/", {}, 200, b"home"),
        ("/a%20b.css", {"Range": "bytes=2-4"}, 206, b"234"),
        ("/a%20b.css", {"Range": "bytes=-3"}, 206, b"789"),
        ("/a%20b.css", {"Range": "bytes=8-99999999999999999999"}, 206, b"89"),
        ("/a%20b.css", {"Range": "bytes=10-"}, 416, b""),
        ("/a%20b.css", {"Range": "bytes=2-4", "If-Range": '"old"'}, 200, b"0123456789"),
        ("/a%20b.css", {"If-None-Match": "*"}, 304, b""),
    ],
)
def test_files_are_served_whole_or_in_part(served, path, headers, status, body):
    server = served("--files", "public", files={"public/a b.css": "0123456789", "public/index.html": "home"})
    reply = server.send("GET", path, headers=headers)
    assert (reply.status, reply.body) == (status, body)


def test_no_path_or_link_leads_out_of_the_files(served):
    server = served("--files", "public", files={"public/.env": "a", "public/a.css": "a", "public-too/a.txt": "a"})
    folder = server.project.folder
    (folder / "public/up").symlink_to(folder)
    (folder / "public/out.txt").symlink_to(folder / "public-too/a.txt")
    paths = ["/../schema.graphql", "/%2e%2e%2fschema.graphql", "/up/schema.graphql", "/out.txt", "/.env", "/a.css%00"]
    assert {server.send("GET", path).status for path in paths} == {404}
    assert server.send("HEAD", "/a.css").headers["Content-Type"] == "text/css; charset=utf-8"


def recording(served, serve, *flags, **options):
    upstream = serve(**options)
    files = {"schema.graphql": SDL, "contracts/a.yaml": "[]", "contracts/recorded/Book.yaml": "[] # mine"}
    return upstream, served("--record", upstream.url, *flags, files=files)


@pytest.mark.parametrize("title", ["Frankenstein", "{{#if}}", f"for {TOKEN}"])
def test_a_miss_is_recorded_with_no_secret_and_overwrites_nothing(served, serve, title):
    upstream, server = recording(served, serve, data={"book": {"title": title}})
    assert server.ask(BOOK, {"id": "1"}, {"Authorization": f"Bearer {TOKEN}"}).json["data"]["book"]["title"] == title
    assert [authorization for _, authorization in upstream.requests] == [f"Bearer {TOKEN}"]
    assert server.stop() == 0
    assert server.project.read("contracts/recorded/Book.yaml") == "[] # mine"
    assert served(files={"schema.graphql": SDL, "contracts/a.yaml": "[]"}).title() == title.replace(TOKEN, "[hidden]")
    assert server.project.cases("--strict")["Book"]["status"] == "passed"


@pytest.mark.parametrize(("flags", "status", "forwarded"), [([], 404, 0), (["--allow-mutations"], 200, 1)])
def test_a_mutation_is_forwarded_only_if_that_is_allowed(served, serve, flags, status, forwarded):
    upstream, server = recording(served, serve, *flags)
    assert server.ask('mutation { borrowBook(input: { bookID: "1" }) { id } }').status == status
    assert len(upstream.requests) == forwarded


def test_each_page_of_a_list_is_recorded_and_keeps_its_own_reply(served, serve):
    upstream, server = recording(served, serve, data={"shelf": lambda _, first: [{"pages": first}]})

    def pages(variables):
        return server.ask("query S($n: Int) { shelf(first: $n) { pages } }", variables).json["data"]["shelf"][0][
            "pages"
        ]

    assert (pages({}), pages({"n": 2}), server.stop()) == (20, 2, 0)
    server = served(files={"schema.graphql": SDL, "contracts/a.yaml": "[]"})
    assert (pages({}), pages({"n": 2}), len(upstream.requests)) == (20, 2, 2)


def test_a_refusal_by_the_real_server_fails_the_run(served, serve):
    _, server = recording(served, serve, script=lambda *_: (401, "{}", JSON))
    assert server.ask(BOOK, {"id": "1"}).status == 401
    assert (server.stop(), failures(server.project)) == (1, ["provider-errors"])


def test_an_impossible_reply_isnt_recorded(served, serve):
    reply = (200, json.dumps({"data": {"book": {"title": 7}}}), JSON)
    _, server = recording(served, serve, script=lambda *_: reply)
    assert server.title() == 7
    assert server.stop() == 1
    assert [path.name for path in (server.project.folder / "contracts/recorded").iterdir()] == ["Book.yaml"]
