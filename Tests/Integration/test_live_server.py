"""The built command against a real GraphQL server."""

import json
import socket

import graphql
import pytest
from loopback import AUTH, BOOK, DATA, SDL, TOKEN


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
        "A loan is renewed": "it is a subscription",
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
