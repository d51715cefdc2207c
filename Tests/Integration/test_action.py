"""The shell steps of `action.yml`, run as GitHub's runner would, against an archive of the command under test."""

import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from conftest import COMMAND, ROOT, Project, copy_example

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TAG = "v" + subprocess.check_output([ROOT / "Scripts/archive-name", "--version"], text=True).strip()


class Job:
    """One job's machine. Its cache is a folder, and its `make` copies an archive that is already built."""

    def __init__(self, folder, archives):
        self.machine, self.app = Project(folder), Project(folder / "app")
        copy_example(self.app.folder)
        self.machine.write({"bin/make": f'#!/bin/sh\ncp "{archives}"/* "${{4#DIST=}}"\n'})
        (folder / "bin/make").chmod(0o755)
        self.site = folder / "site"
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=self.site))
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def run(self, ref="main", **inputs):
        """Returns the status of the first step that fails, else 0."""
        self.log, self.steps = "", []
        self.machine.write({"path": "", "summary": "", "temp/empty": ""})
        self.context = {
            f"inputs.{name}": inputs.get(name, it.get("default", "")) for name, it in ACTION["inputs"].items()
        }
        self.context["github.action_ref"] = ref
        self.context["github.action_repository"] = "team/contracts"
        self.context["github.server_url"] = f"http://127.0.0.1:{self.server.server_port}"
        for step in ACTION["runs"]["steps"]:
            conditions = re.findall(r"(\S+) != '(\w+)'", step.get("if", ""))
            if all(self.context.get(name) != value for name, value in conditions):
                self.steps.append(step["name"])
                if status := self.shell(step) if "run" in step else self.cache(step):
                    return status
        return 0

    def expanded(self, values):
        return {key: re.sub(r"\$\{\{ (\S+) }}", lambda it: self.context[it[1]], text) for key, text in values.items()}

    def shell(self, step):
        folder = self.machine.folder
        self.machine.write({"output": ""})
        files = {"PATH": "path", "OUTPUT": "output", "STEP_SUMMARY": "summary"}
        environment = {
            "PATH": ":".join([*self.machine.read("path").splitlines(), str(folder / "bin"), os.environ["PATH"]]),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_WORKSPACE": str(self.app.folder),
            "RUNNER_TEMP": str(folder / "temp"),
            **{f"GITHUB_{name}": str(folder / file) for name, file in files.items()},
            **self.expanded(step["env"]),
        }
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        result = subprocess.run(
            command, cwd=self.app.folder, env=environment, capture_output=True, text=True, timeout=300
        )
        self.log += result.stdout + result.stderr
        for line in self.machine.read("output").splitlines():
            name, value = line.split("=", 1)
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return result.returncode

    def cache(self, step):
        given = self.expanded(step["with"])
        entry = self.machine.folder / "cache" / given["key"]
        if "/save@" in step["uses"]:
            shutil.copytree(given["path"], entry)
        elif entry.exists():
            shutil.copytree(entry, given["path"], dirs_exist_ok=True)
            self.context[f"steps.{step['id']}.outputs.cache-hit"] = "true"

    @property
    def summary(self):
        return self.machine.read("summary")


@pytest.fixture
def job(tmp_path, archives):
    job = Job(tmp_path, archives)
    shutil.copytree(archives, job.site / "team/contracts/releases/download" / TAG)
    yield job
    job.server.shutdown()
    job.server.server_close()


def test_the_archive_is_named_for_the_commands_version():
    assert subprocess.check_output([COMMAND, "--version"], text=True).split()[-1] == TAG[1:]


def test_no_expression_is_put_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_a_releases_tag_downloads_it(job):
    assert job.run(ref=TAG, strict="true") == 0, job.log
    assert job.steps == ["Look for a release", "Install", "Verify"]
    assert job.summary.startswith("### contracts: passed\n")


def test_another_ref_is_built_once(job):
    assert (job.run(), "Build" in job.steps) == (0, True), job.log
    assert (job.run(), "Build" in job.steps) == (0, False), job.log


def test_a_tag_with_no_archive_is_built(job):
    shutil.rmtree(job.site)
    assert (job.run(ref=TAG), "Build" in job.steps) == (0, True), job.log


def test_an_archive_that_does_not_match_its_checksum_is_not_run(job):
    with next(job.site.rglob("*.tar.gz")).open("ab") as archive:
        archive.write(b"\0")
    assert (job.run(ref=TAG), job.steps[-1]) == (2, "Install")
    assert "doesn't match its checksum" in job.log


def test_archives_that_are_missing_are_not_replaced_by_a_build(job):
    assert (job.run(archives="nowhere"), job.steps) == (2, ["Look for a release"])


def test_drift_fails_with_an_annotation_from_the_repositorys_root(job, archives):
    inner = Project(job.app.folder / "ios app")
    copy_example(inner.folder)
    inner.write({"schema/schema.graphql": inner.read("schema/schema.graphql").replace("pages:", "pageCount:")})
    assert job.run(archives=str(archives), directory="ios app") == 1, job.log
    assert ",file=ios app/contracts/operations/library.graphql,line=8," in job.log
    assert job.summary.startswith("### contracts: failed\n") and "Book.pages was removed" in job.summary


@pytest.mark.parametrize("name", [name for name in ACTION["inputs"]])
def test_no_input_is_shell_code(job, name):
    job.run(ref=TAG, **{name: "$(touch ran) `touch ran`; touch ran \" ' * $IFS"})
    assert not list(job.machine.folder.rglob("ran"))


@pytest.mark.parametrize("inputs", [{"strict": "yes"}, {"arguments": "--help"}, {"schema": "none.graphql"}])
def test_a_run_that_checks_nothing_fails(job, inputs):
    assert job.run(ref=TAG, **inputs) == 2, job.log


def test_the_servers_pull_request_is_annotated_at_the_line_of_its_schema(job):
    server = Project(job.app.folder / "server")
    assert job.app.run("lock", "--release", "3.1.0").returncode == 0
    shutil.copytree(job.app.folder / "contracts/releases", server.folder / "apps/ios")
    sdl = job.app.read("schema/schema.graphql")
    inputs = {"ref": TAG, "directory": "server", "releases": "apps\n", "schema": "api.graphql"}
    server.write({"api.graphql": sdl})
    assert job.run(**inputs) == 0, job.log

    server.write({"api.graphql": sdl.replace("pages:", "pageCount:")})
    assert job.run(**inputs) == 1, job.log
    line = next(n for n, text in enumerate(sdl.splitlines(), 1) if text.startswith("type Book "))
    assert re.search(rf"file=server/api.graphql,line={line},.*Book.pages was removed; breaks ios/3.1.0, in ", job.log)
    assert job.summary.startswith("### contracts: failed\n") and "breaks ios/3.1.0" in job.summary


@pytest.mark.parametrize("inputs", [{}, {"schema": "a\nb"}, {"schema": "schema", "baseline": "known.json"}])
def test_inputs_that_do_not_go_with_releases_are_refused(job, inputs):
    assert (job.run(ref=TAG, releases="contracts/schema.lock", **inputs), "::error" in job.log) == (2, True)
