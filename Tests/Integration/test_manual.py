"""The manual's commands, contracts and links. Its Swift is run by `test_consumer.py`."""

import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import COMMAND, ROOT, copy_example
from loopback import TOKEN
from manual import PAGES, samples

SHELLS = ("bash", "zsh", "fish")


def test_every_sample_is_of_a_kind_that_is_run_or_is_only_data():
    for sample in samples():
        assert sample.language in ("sh", *SHELLS, "swift", "yaml", "json", "graphql", "text"), sample
        assert not re.search(r"^[ -]*(run|uses|script):", sample.text, re.MULTILINE), f"{sample} is a CI job"


@pytest.fixture
def reader(sample, project, archives):
    """The environment of a reader who has the command, in a clone or an app that has what the samples mention."""
    folder = project.folder
    copy_example(folder)
    shutil.copy(folder / "contracts/schema.lock", folder / "ios.schema.lock")
    if "make " not in sample.text:
        (folder / ".contracts.yml").write_text("{ sources: [contracts], baseline: contracts/baseline.json }")
        shutil.rmtree(folder / "contracts/releases")
        (folder / "schema/schema.graphql").rename(folder / "schema.graphql")
        (folder / "schema").rmdir()
    if sample.text.startswith("contracts init"):
        (folder / ".contracts.yml").unlink()
    if "git:v" in sample.text:
        project.git("init")
        project.commit()
        project.git("tag", "v3.0")
    shutil.copytree(archives, folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "Scripts", folder / "Scripts")
    shutil.copy(ROOT / "Makefile", folder)
    project.write(
        {
            "stubs/a.yml": "{ http: { api: get /a, response: { status: 200 } } }",
            "templates/a.json": "{}",
            "public/a.txt": "a",
            # `make verify` would build the command again.
            ".local/bin/swift": '#!/bin/sh\nshift\nexec "$@"\n',
        }
    )
    (folder / ".local/bin/swift").chmod(0o755)
    (folder / ".local/bin/contracts").symlink_to(COMMAND)
    path = f"{folder}/.local/bin:{os.environ['PATH']}"
    return {"PATH": path, "HOME": str(folder), "TOKEN": TOKEN, "SRCROOT": str(folder), "DERIVED_FILE_DIR": "derived"}


@pytest.mark.parametrize("sample", samples("sh", *SHELLS), ids=str)
def test_commands_do_what_the_page_says(sample, project, reader, serve):
    shell = "bash" if sample.language == "sh" else sample.language
    text = re.sub(r"https://[\w.]*example[\w.]*", serve().url, sample.text)
    assert set(re.findall(r"://([\w.-]+)", text)) <= {"127.0.0.1"}
    server, printed = None, ""
    url = "http://127.0.0.1:8080"
    try:
        for line in text.splitlines():
            options = {"cwd": project.folder, "env": reader, "stdout": subprocess.PIPE, "text": True}
            if line.startswith("contracts serve"):
                server = subprocess.Popen([shell, "-c", "exec " + line], **options)
                url = server.stdout.readline().strip()
                assert re.fullmatch(r"http://127\.0\.0\.1:80[89]\d", url)
                continue
            line = line.replace("http://127.0.0.1:8080", url)
            result = subprocess.run([shell, "-c", line], stderr=subprocess.STDOUT, timeout=300, **options)
            assert (result.returncode != 0) == line.endswith("# fails"), f"{line}\n{result.stdout}"
            printed += result.stdout
    finally:
        if server:
            server.terminate()
            server.communicate(timeout=60)
    assert not server or server.returncode == 0
    after = sample.line + len(sample.text.splitlines()) + 3
    for output in samples("text"):
        if (output.page, output.line) == (sample.page, after):
            assert output.text in printed


@pytest.mark.parametrize("sample", [one for one in samples("yaml") if re.match(r"- (graphQL|name)", one.text)], ids=str)
def test_contracts_pass_with_the_examples_schema(sample, project):
    copy_example(project.folder)
    project.write({"contracts/sample.yaml": sample.text})
    cases = project.cases("contracts/sample.yaml")
    assert {case["status"] for case in cases.values()} == {"passed"}, cases


def test_the_sample_of_constants_is_read_whole(project):
    copy_example(project.folder)
    (sample,) = (one for one in samples("swift") if one.page == "docs/reference/swift-sources.md")
    project.write({"App.swift": sample.text.replace("title", "tilte")})
    findings = project.cases("App.swift", kind="operation")["FirstBooks"]["findings"]
    assert [(finding["code"], finding["line"]) for finding in findings] == [("undefined-field", 1)]


def test_the_sample_of_a_built_document_is_one_case_with_each_branch_checked(project):
    copy_example(project.folder)
    (sample,) = (one for one in samples("swift") if one.page == "docs/reference/built-documents.md")
    project.write({"App.swift": sample.text.replace('" pages"', '" paegs"')})
    findings = project.cases("App.swift", kind="operation")["BooksOfGenre"]["findings"]
    assert [(finding["code"], finding["line"]) for finding in findings] == [("undefined-field", 5)]


def test_the_sample_of_a_model_fails_as_its_page_shows(project):
    copy_example(project.folder)
    faulty, printed, named = (one.text for one in samples("swift", "text") if one.page == "docs/models.md")
    project.write({"Sources/Books.swift": faulty + named})
    output = project.run("verify", "--sources", "Sources", "--verbose").stdout
    assert printed in output
    assert re.search(r"operation Viewer .* read by ViewerData", output)


def test_each_page_is_linked_from_the_readme_or_the_index_of_the_reference():
    linked = {
        (index.parent / path).resolve()
        for index in (ROOT / "README.md", ROOT / "docs/reference/README.md")
        for path in re.findall(r"\]\(([\w./-]+)", index.read_text())
    }
    assert set((ROOT / "docs").rglob("*.md")) - linked == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], path


def test_coverage_counts_the_endpoints_of_the_samples(project):
    copy_example(project.folder)
    texts = [one.text for one in samples("swift") if one.page in ("README.md", "docs/library.md")]
    endpoints = [text for text in texts if '.operations("BookDetails")' in text]

    def count(*arguments):
        operations = json.loads(project.run("coverage", "--format", "json", *arguments).stdout)["operations"]
        return sum(operation["contracts"] for operation in operations if operation["name"] == "BookDetails")

    project.write({f"Tests/Sample{number}.swift": text for number, text in enumerate(endpoints)})
    assert count("--sources", "Tests") - count() >= "".join(endpoints).count('.operations("BookDetails")') > 5
