"""The library and the plugins, from a separate package that depends on this one by a git URL.

Its manifest and its tests are the Swift snippets of the README and of the library's manual.
"""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=1800)


def snippets(page):
    return re.findall(r"```swift\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("consumer")
    library, app = folder / "contracts", folder / "app"
    for name in ("Sources", "Plugins", "Tests"):
        shutil.copytree(ROOT / name, library / name)
    shutil.copy(ROOT / "Package.swift", library)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Release"], ["tag", "0.1.0"]):
        assert run(*git, *command, cwd=library).returncode == 0

    for name in ("schema", "contracts"):
        shutil.copytree(ROOT / name, app / name)
    shutil.copy(ROOT / ".contracts.yml", app)
    (app / "Sources/App").mkdir(parents=True)
    (app / "Sources/App/App.swift").write_text("public enum App {}\n")
    (app / "Tests/AppTests").mkdir(parents=True)
    manifest, *tests = snippets("docs/library.md")
    assert '.package(path: "../contracts")' in manifest
    url = f'.package(url: "{library.as_uri()}", from: "0.1.0")'
    (app / "Package.swift").write_text(manifest.replace('.package(path: "../contracts")', url))
    for index, text in enumerate(snippets("README.md") + tests):
        (app / f"Tests/AppTests/Snippet{index}.swift").write_text(text)
    return app


def test_the_snippets_build_with_no_warnings_and_pass(app):
    result = run("swift", "test", cwd=app)
    assert result.returncode == 0 and "warning:" not in result.stdout, result.stdout
    assert "Executed 1 test" in result.stdout and re.search(r"Test run with \d+ tests.* passed", result.stdout)


def test_the_xctest_helper_fails_a_test_that_misses(app):
    path = app / "Tests/AppTests/Miss.swift"
    path.write_text(
        "import GraphQLContractsTesting\nimport XCTest\n"
        "final class Miss: XCTestCase {\n  func testMiss() async throws {\n"
        '    _ = try? await makeContractStub().session.graphQLRequest(url: endpoint, query: "{ a }")\n  }\n}\n'
    )
    result = run("swift", "test", "--filter", "Miss", cwd=app)
    path.unlink()
    assert result.returncode != 0 and re.search(r"Miss.swift:5: error: .*\[unmatched-request\]", result.stdout)


def test_drift_fails_both_plugins(app):
    commands = [("swift", "build"), ("swift", "package", "contracts", "verify")]
    for command in commands:
        result = run(*command, cwd=app)
        assert result.returncode == 0, result.stdout
    schema = app / "schema/schema.graphql"
    original = schema.read_text()
    schema.write_text(original.replace("title: String!", "title: String"))
    results = [run(*command, cwd=app) for command in commands]
    schema.write_text(original)
    for result in results:
        assert result.returncode != 0 and "[breaking-change]" in result.stdout, result.stdout
    assert re.search(r"^/.*library.graphql:\d+:\d+: error: ", results[0].stdout, re.MULTILINE)
