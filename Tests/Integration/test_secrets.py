"""No credential reaches a log, a report, an admin route or a recording, and hiding one spoils nothing else."""

import json
from urllib.parse import urlencode

import pytest
from serving import eventually

SDL = """
type Query { me(apiKey: String, kind: Kind): Session, count(token: Kind): Int }
type Mutation {
  logIn(email: String, password: String!): Session
  enter(input: Entry!): Session
  offer(credentials: [Offer!]): Session
  changePassword(old: String, new: String): Session
  unlock(pin: Int!): Session
}
input Entry { email: String!, password: String! }
input Offer { kind: Kind, proof: String }
enum Kind { BASIC PREMIUMPLAN }
scalar JSON
scalar UUID
type Token { value: String!, expiresIn: Int }
type Session {
  name: String, plan: Kind, accessToken: String!, refreshToken: UUID, token: Token, pin: Int, secrets: JSON
  nextPageToken: String, hasPassword: Boolean, visits: Int
}
"""
SENT, NUMBER, GIVEN = "correct-horse-9", 90210417, "battery-staple-7"
UUID = "9b2f6c1e-5a3d-4e8f-b7c4-1d2e3f4a5b6c"
SESSION = {
    "name": "Ann",
    "plan": "PREMIUMPLAN",
    "accessToken": GIVEN,
    "refreshToken": UUID,
    "token": {"value": GIVEN, "expiresIn": 3600},
    "pin": NUMBER,
    "secrets": {"first": [GIVEN]},
    "nextPageToken": "page-two",
    "hasPassword": True,
}
DATA = dict.fromkeys(["me", "logIn", "enter", "offer", "changePassword", "unlock"], SESSION)
JSON = {"Content-Type": "application/json"}
FILES = {"schema.graphql": SDL, "contracts/a.yaml": "[]", ".contracts.yml": "scalars: { UUID: uuid }"}
LOG_IN = "mutation In($e: String, $p: String!) { logIn(email: $e, password: $p) { name } }"
REQUESTS = [
    (LOG_IN, {"e": "ann", "p": SENT}),
    (LOG_IN, {"e": SENT, "p": SENT}),
    ("mutation In($in: Entry!) { enter(input: $in) { name } }", {"in": {"email": "ann", "password": SENT}}),
    ('mutation In($p: String!) { enter(input: { email: "a", password: $p }) { name } }', {"p": SENT}),
    ("mutation In($c: [Offer!]) { offer(credentials: $c) { name } }", {"c": [{"kind": "BASIC", "proof": SENT}]}),
    ("mutation In($a: String) { changePassword(old: $a) { name } }", {"a": SENT}),
    ("mutation In($n: Int!) { unlock(pin: $n) { name } }", {"n": NUMBER}),
    ("query In($k: String) { ...Me } fragment Me on Query { me(apiKey: $k) { name } }", {"k": SENT}),
    (f'mutation In {{ logIn(password: "{SENT}") {{ name }} }}', {}),
    (f"mutation {{ unlock(pin: {NUMBER}) {{ name }} }}", {}),
    (f'{{ me(apiKey: "{SENT}") {{ name }} }}', {}),
    (f'query In($k: String = "{SENT}") {{ me(apiKey: $k) {{ name }} }}', {}),
]
FAULTY = [
    (LOG_IN, {"p": NUMBER}),
    (LOG_IN, f'{{"p": "{SENT}"'),
    (LOG_IN, json.dumps({"p": SENT})),
    ("mutation In($n: Int!) { unlock(pin: $n) { name } }", {"n": SENT}),
    (f'mutation In {{ unlock(pin: "{SENT}") {{ name }} }}', {}),
    (f"mutation In {{ logIn(password: x{NUMBER}) {{ name }} }}", {}),
    (f'mutation In {{ logIn(password "{SENT}") {{ name }} }}', {}),
    ("mutation In { logIn(", {"password": SENT}),
]


def assert_clean(project, *texts):
    written = [path.read_text() for path in project.folder.rglob("*") if path.is_file() and path.name != "a.yaml"]
    for text in [*written, *texts]:
        assert not any(secret in text for secret in (SENT, str(NUMBER), GIVEN, UUID)), text


def assert_ends_clean(server, status, *texts):
    pages = [server.send("GET", f"/_admin/{route}").body.decode() for route in ("requests", "findings")]
    assert server.stop() == status, server.log
    assert_clean(server.project, *pages, *texts)


@pytest.mark.parametrize(("query", "variables"), REQUESTS + FAULTY)
def test_a_failed_request_shows_no_credential(served, query, variables):
    server = served(files=FILES)
    assert_ends_clean(server, 1, server.ask(query, variables).body.decode())


@pytest.mark.parametrize(
    "contract",
    [
        f"{{ graphQL: {{ operations: In, variables: {{ password: {GIVEN} }} }}, response: {{ status: 500 }} }}",
        f"{{ graphQL: {{ query: '{{ me(apiKey: \"{GIVEN}\") {{ name }} }}' }}, response: {{ status: 500 }} }}",
        f"{{ graphQL: {{ operations: In, headers: {{ X-Token: {GIVEN} }} }}, response: {{ status: 500 }} }}",
        f"{{ graphQL: {{ operations: Other, variables: {{ k: {SENT} }} }}, response: {{ status: 500 }} }}",
        "{ graphQL: { operations: In }, response: { body: { json: { data: { me: 'is {{variables.password}}' } } } } }",
    ],
)
def test_a_near_miss_or_an_echo_shows_neither_sides_credential(served, contract):
    server = served(files={**FILES, "contracts/a.yaml": contract})
    query = "query In($password: String) { me(apiKey: $password) { name } }"
    server.send("GET", "/graphql?" + urlencode({"query": query, "variables": json.dumps({"password": SENT})}))
    assert_ends_clean(server, 1)


def test_a_rest_request_shows_no_credential(served):
    server = served(
        files={**FILES, "contracts/a.yaml": "{ http: { api: get /reset/:token }, response: {status: 204} }"}
    )
    assert server.send("GET", f"/reset/{SENT}").status == 204
    server.send("GET", f"/other?access_token={SENT}", headers={"Authorization": GIVEN})
    assert_ends_clean(server, 1)


def test_the_list_of_requests_keeps_keys_enum_values_and_types(served):
    server = served("--generate", files=FILES)
    server.ask(
        "mutation In($c: [Offer!], $pin: Int!) { offer(credentials: $c) { name } unlock(pin: $pin) { name } }",
        {"c": [{"kind": "BASIC", "proof": SENT}], "pin": NUMBER, "nextPageToken": "two", "hasPassword": True},
    )
    shown = {"c": [{"kind": "BASIC", "proof": "[hidden]"}], "pin": 0, "nextPageToken": "two", "hasPassword": True}
    assert server.send("GET", "/_admin/requests").json[0]["variables"] == shown


def recording(served, serve, **options):
    upstream = serve(**{"sdl": SDL, "data": DATA, **options})
    return upstream, served("--record", upstream.url, "--allow-mutations", files=FILES)


@pytest.mark.parametrize(("query", "variables"), REQUESTS)
def test_a_recording_holds_no_credential_and_still_replays(served, serve, query, variables):
    _, server = recording(served, serve)
    real = server.ask(query, variables).json
    assert_ends_clean(server, 0)
    assert server.project.run("verify", "--strict").returncode == 0
    assert served(files=FILES).ask(query, variables).json == real


EVERYTHING = """query In { me {
  __typename name plan a: accessToken refreshToken token { value expiresIn } pin secrets nextPageToken hasPassword
} }"""


def test_a_recorded_reply_has_made_up_credentials_and_all_else_as_it_was(served, serve):
    _, server = recording(served, serve)
    cookie = {"Cookie": "nextPageToken=1; plan=PREMIUMPLAN; sid=0123456789abcdef"}
    assert server.ask(EVERYTHING, headers=cookie).json["data"]["me"]["a"] == GIVEN
    assert_ends_clean(server, 0)
    assert server.project.run("verify", "--strict").returncode == 0
    me = served(files=FILES).ask(EVERYTHING).json["data"]["me"]
    for key in ("name", "plan", "nextPageToken", "hasPassword"):
        assert me[key] == SESSION[key]
    assert (me["token"]["expiresIn"], list(me["secrets"]), type(me["pin"])) == (3600, ["first"], int)


def test_a_recording_pins_the_other_variables(served, serve):
    _, server = recording(served, serve)
    server.ask(LOG_IN, {"e": "ann", "p": SENT})
    server.ask("query Count($token: Kind) { count(token: $token) }", {"token": "BASIC"})
    server.stop()
    assert "token: BASIC" in server.project.read("contracts/recorded/Count.yaml")
    replay = served(files=FILES)
    assert [replay.ask(LOG_IN, {"e": email, "p": "other"}).status for email in ("ann", "bob")] == [200, 404]


def test_the_app_gets_a_real_token_for_as_long_as_the_server_records(served, serve):
    _, server = recording(served, serve)
    server.ask(EVERYTHING)
    (path,) = server.project.folder.glob("contracts/recorded/*")
    path.write_text(path.read_text() + "# edited\n")
    eventually(lambda: "Reloaded 1 contract" in server.log)
    assert server.ask(EVERYTHING).json["data"]["me"]["a"] == GIVEN
    assert len(list((server.project.folder / "contracts/recorded").iterdir())) == 1


ECHO = {"message": f"{SENT} is wrong", "path": ["me"], "extensions": {"code": "WRONG_KEY", "token": GIVEN}}
ASK = "query In($k: String) { me(apiKey: $k) { t: accessToken visits } }"
REPLIES = [
    ({"data": {"me": None}, "errors": [ECHO]}, 0),
    ({"errors": [ECHO]}, 1),
    ({"data": {"me": {"t": GIVEN, "visits": f"{SENT} {GIVEN}"}}}, 1),
    ({"data": {"me": {"t": NUMBER, "visits": 1}}}, 1),
]


@pytest.mark.parametrize(("reply", "status"), REPLIES)
def test_a_real_servers_faults_show_no_credential_while_recording(served, serve, reply, status):
    _, server = recording(served, serve, script=lambda *_: (200, reply, JSON))
    assert server.ask(ASK, {"k": SENT}).json == reply
    assert_ends_clean(server, status)


@pytest.mark.parametrize(("reply", "status"), REPLIES)
def test_a_provider_is_asked_with_a_credential_that_is_never_shown(project, serve, reply, status):
    upstream = serve(script=lambda *_: (200, reply, JSON))
    project.write({**FILES, "contracts/app.graphql": ASK})
    generated = project.run("generate", "--provider", upstream.url, "--variables", json.dumps({"k": SENT}))
    assert generated.returncode == status, generated.stderr
    pinned = f"{{ graphQL: {{ operations: In, variables: {{ k: {SENT} }} }}, response: {{ body: {{ fill: {{}} }} }} }}"
    project.write({"contracts/a.yaml": pinned})
    verified = project.run("verify", "--provider", upstream.url, "--junit", "out.xml", "--html", "out.html")
    assert upstream.requests[0][0]["variables"] == {"k": SENT}
    assert "provider" in verified.stdout or "live reply" in verified.stdout
    assert_clean(project, generated.stdout, generated.stderr, verified.stdout, verified.stderr)
