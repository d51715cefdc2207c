"""The library and the plugins, from a separate package that depends on this one by a git URL.

Its manifest and its tests are the Swift snippets of the README and the manual, today's and each release's.
"""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from conftest import ROOT, copy_example
from manual import samples

IMPORTS = """import Foundation
import GraphQLContracts
import Testing
#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif
"""
MANUAL_URL = "https://example.com/contracts.git"
FAULTS = ROOT / "Tests/Integration/consumer/XCTestFaults.swift"
RELEASED_MANUALS = sorted((ROOT / "Tests/Released").glob("*-manual"))
RELEASED_TARGET = """
package.targets.append(
  .testTarget(
    name: "ReleasedTests",
    dependencies: [
      .product(name: "GraphQLContracts", package: "contracts"),
      .product(name: "GraphQLContractsTesting", package: "contracts"),
    ],
    path: "Released/Tests", resources: [.copy("Graph")]))
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=1800)


def line_of(comment, path):
    (line,) = (number for number, text in enumerate(path.read_text().splitlines(), 1) if text.endswith(f"// {comment}"))
    return line


def looser_title(schema):
    return schema.replace("title: String!", "title: String")


@contextmanager
def edited(path, change):
    """Gives a file the text that `change` makes of it, for a while. None stands for no file."""

    def put(text):
        path.parent.mkdir(exist_ok=True)
        path.unlink() if text is None else path.write_text(text)

    original = path.read_text() if path.exists() else None
    put(change(original))
    try:
        yield
    finally:
        put(original)


def swift_files():
    """The manual's samples. One that imports nothing goes on in the file of the one before it on its page."""
    files, page = [], None
    for sample in samples("swift"):
        if re.search(r"^import ", sample.text, re.MULTILINE):
            files.append("")
        elif sample.page != page:
            files.append(IMPORTS)
        files[-1] += sample.text + "\n"
        page = sample.page
    return files


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("consumer")
    library, app = folder / "contracts", folder / "app"
    for name in ("Sources", "Plugins", "Tests"):
        shutil.copytree(ROOT / name, library / name)
    shutil.copy(ROOT / "Package.swift", library)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "--initial-branch", "main"], ["add", "."], ["commit", "-m", "Untagged"]):
        assert run(*git, *command, cwd=library).returncode == 0

    copy_example(app)
    copy_example(app / "Tests/AppTests/Graph")
    (app / "Sources/App").mkdir(parents=True)
    (app / "Sources/App/App.swift").write_text("public enum App {}\n")
    (app / "shop").mkdir()
    (app / "shop/schema.graphql").write_text(next(one.text for one in samples("graphql") if "flows" in one.page))
    files = swift_files()
    (manifest,) = (text for text in files if "import PackageDescription" in text)
    files.remove(manifest)
    assert MANUAL_URL in manifest
    (app / "Package.swift").write_text(manifest.replace(MANUAL_URL, library.as_uri()))
    for index, text in enumerate(files):
        (app / f"Tests/AppTests/Snippet{index}.swift").write_text(text)
    return app


def test_the_snippets_build_with_no_warnings_and_pass(app):
    result = run("swift", "test", cwd=app)
    assert result.returncode == 0 and not re.search(r"warning:|recorded a warning", result.stdout), result.stdout
    count = sum(text.count("@Test") for text in swift_files())
    assert "Executed 1 test" in result.stdout and re.search(rf"Test run with {count} tests.* passed", result.stdout)


@pytest.mark.parametrize("manual", RELEASED_MANUALS, ids=lambda manual: manual.name)
def test_a_program_that_follows_a_released_manual_builds_and_passes(app, manual):
    shutil.copytree(manual, app / "Released")
    shutil.copytree(manual, app / "Released/Tests/Graph", ignore=shutil.ignore_patterns("Tests"))
    with edited(app / "Package.swift", lambda manifest: manifest + RELEASED_TARGET):
        result = run("swift", "test", "--filter", "ReleasedTests", cwd=app)
    shutil.rmtree(app / "Released")
    assert result.returncode == 0, result.stdout
    sources = "".join(path.read_text() for path in manual.glob("Tests/*.swift"))
    assert re.search(rf"Test run with {sources.count('@Test')} tests.* passed", result.stdout), result.stdout
    assert f"Executed {sources.count('func test')} test" in result.stdout, result.stdout


def test_an_operation_that_the_project_lacks_is_recorded_once(app, monkeypatch):
    monkeypatch.setenv("CONTRACTS_RECORD", "1")
    with edited(app / "Tests/AppTests/Recording.swift", lambda _: FAULTS.with_name("Recording.swift").read_text()):
        result = run("swift", "test", "--filter", "aBuiltQueryIsSent", cwd=app)
    recorded = [path.read_text() for path in (app / "contracts/recorded").glob("*")]
    shutil.rmtree(app / "contracts/recorded", ignore_errors=True)
    assert (result.returncode, recorded) == (0, ["query Built { shelf { isbn } }\n"]), result.stdout


@pytest.fixture(scope="module")
def xctest_output(app):
    """What XCTest prints of the tests in FAULTS, some of which are meant to fail."""
    with edited(app / "Tests/AppTests" / FAULTS.name, lambda _: FAULTS.read_text()):
        result = run("swift", "test", "--filter", "XCTestFaults", cwd=app)
    assert result.returncode != 0 and "Executed 5 tests" in result.stdout, result.stdout
    assert "no test has read" not in result.stdout
    return result.stdout


@pytest.mark.parametrize("code", ["unmatched-request", "wrong-type", "null-value", "unused-stub"])
def test_xctest_reports_a_miss_and_a_bad_endpoint_at_their_own_lines(xctest_output, code):
    line = line_of(code, FAULTS)
    assert re.search(rf"/{FAULTS.name}:{line}: error: .*\[{code}\]", xctest_output), xctest_output


def test_a_bad_endpoint_that_an_xctest_expects_is_no_failure(xctest_output):
    assert re.search(r"testAnExpectedBadEndpoint\W* passed", xctest_output), xctest_output


FORGETFUL = FAULTS.with_name("Forgetful.swift")
FRAMEWORKS = {"--disable-xctest": r"Test run with 1 test.* passed", "--disable-swift-testing": "with 0 failures"}


@pytest.fixture(scope="class")
def forgetful_app(app):
    """The app with only FORGETFUL for tests, and only GraphQLContracts linked, built."""

    def narrowed(manifest):
        manifest = re.sub(r'.*"GraphQLContractsTesting".*\n', "", manifest)
        return manifest.replace('resources: [.copy("Graph")]', 'path: "Forgetful"')

    with (
        edited(app / "Package.swift", narrowed),
        edited(app / "Forgetful" / FORGETFUL.name, lambda _: FORGETFUL.read_text()),
    ):
        result = run("swift", "build", "--build-tests", cwd=app)
        assert result.returncode == 0, result.stdout
        yield app


class TestUnreadErrors:
    @pytest.fixture(params=FRAMEWORKS)
    def tell(self, request, forgetful_app, monkeypatch):
        def tell(story):
            monkeypatch.setenv("STORY", story)
            result = run("swift", "test", "--skip-build", request.param, cwd=forgetful_app)
            assert re.search(FRAMEWORKS[request.param], result.stdout), result.stdout
            return result

        return tell

    @pytest.mark.parametrize("story", ["released", "kept", "listening", "late", "reset"])
    def test_an_error_that_nobody_has_read_fails_the_run(self, tell, story):
        result = tell(story)
        place = f"{FORGETFUL.name}:{line_of(story, FORGETFUL)}:1"
        assert result.returncode != 0, result.stdout
        assert re.search(rf"{place}: error: .*verify\(\).*\n.*\[unmatched-request\]", result.stdout), result.stdout

    def test_a_request_to_a_stub_that_is_gone_fails_the_run(self, tell):
        result = tell("outlived")
        assert result.returncode != 0, result.stdout
        assert f"{FORGETFUL.name}:{line_of('outlived', FORGETFUL)}:1: error: " in result.stdout

    def test_a_request_that_escapes_through_the_shared_session_fails_the_run(self, tell):
        result = tell("escaped")
        assert result.returncode != 0, result.stdout
        assert "error: GET http://127.0.0.1:9/a was sent through URLSession.shared" in result.stdout

    @pytest.mark.parametrize("story", ["thrown", "listed", "warned", "finished", "blamed"])
    def test_errors_that_were_read_and_warnings_do_not(self, tell, story):
        result = tell(story)
        assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("arguments", [["verify"], ["--target", "App", "--target", "AppTests"]], ids=["shell", "Xcode"])
def test_drift_fails_the_command_plugin(app, arguments):
    verify = ("swift", "package", "contracts", *arguments)
    result = run(*verify, cwd=app)
    assert result.returncode == 0, result.stdout
    with edited(app / "schema/schema.graphql", looser_title):
        result = run(*verify, cwd=app)
    assert result.returncode != 0 and "[breaking-change]" in result.stdout, result.stdout


PREBUILT_MANIFEST = """// swift-tools-version: 6.1
import PackageDescription

let package = Package(
  name: "App",
  dependencies: [.package(path: "{library}"), .package(path: "ContractsPlugins")],
  targets: [.target(name: "App", plugins: [.plugin(name: "VerifyContractsPrebuilt", package: "ContractsPlugins")])]
)
"""


@pytest.mark.parametrize("command", [["build"], ["package", "contracts-prebuilt"]], ids=" ".join)
def test_drift_fails_a_prebuilt_plugin_beside_the_library_and_none_of_ours_is_compiled(command, archives, tmp_path):
    app = tmp_path / "app"
    copy_example(app)
    shutil.copytree(archives, app, dirs_exist_ok=True)
    assert run(ROOT / "Scripts/package-plugins", app, cwd=app).returncode == 0
    (app / "Sources/App").mkdir(parents=True)
    (app / "Sources/App/App.swift").write_text("public enum App {}\n")
    (app / "Package.swift").write_text(PREBUILT_MANIFEST.format(library=ROOT))
    result = run("swift", *command, cwd=app)
    assert result.returncode == 0, result.stdout
    assert list(app.glob(".build/**/Contract*.swift.o")) == []
    with edited(app / "schema/schema.graphql", looser_title):
        result = run("swift", *command, cwd=app)
    assert result.returncode != 0 and "[breaking-change]" in result.stdout, result.stdout


@pytest.fixture(scope="module")
def plain_app(app):
    """The app, with an operation and a body that each have a file of their own."""
    (app / ".contracts.yml").write_text("schema: schema\nsources: [contracts]")
    (app / "contracts/flag.graphql").write_text("query Flag { featureFlag }")
    (app / "contracts/flag.json").write_text('{"data": {"featureFlag": true}}')
    (app / "contracts/flag.yaml").write_text(
        "{ graphQL: { operations: Flag }, response: { body: { file: flag.json } } }"
    )
    return app


@pytest.mark.parametrize(
    ("path", "change", "code"),
    [
        ("schema/schema.graphql", looser_title, "breaking-change"),
        ("schema/more.graphql", lambda _: "extend input BorrowInput { card: ID! }", "breaking-change"),
        ("schema/schema.graphql", lambda _: None, "[a-z-]+"),
        ("contracts/flag.graphql", lambda text: text.replace("featureFlag", "gone"), "undefined-field"),
        ("contracts/new/more.graphql", lambda _: "query More { gone }", "undefined-field"),
        ("contracts/flag.graphql", lambda _: None, "unknown-operation"),
        ("contracts/flag.yaml", lambda text: text.replace("Flag", "Gone"), "unknown-operation"),
        ("contracts/more.yaml", lambda _: "graphQL: 1", "invalid-contract"),
        ("contracts/flag.json", lambda text: text.replace("true", "7"), "wrong-type"),
        ("contracts/flag.json", lambda _: None, "[a-z-]+"),
        (".contracts.yml", lambda text: text + "\nnonsense: 1", "unknown-key"),
        ("Sources/App/.contracts.yml", lambda _: "nonsense: 1", "unknown-key"),
    ],
)
def test_any_change_fails_the_next_build(plain_app, path, change, code):
    # The build system stops running a command that it takes for settled only after the second build.
    for _ in range(3):
        result = run("swift", "build", cwd=plain_app)
        assert result.returncode == 0, result.stdout
    with edited(plain_app / path, change):
        result = run("swift", "build", cwd=plain_app)
    assert result.returncode != 0 and re.search(rf"error: .*\[({code})\]", result.stdout), result.stdout
    if change is looser_title:
        assert re.search(r"^/.*library.graphql:\d+:\d+: error: ", result.stdout, re.MULTILINE)
