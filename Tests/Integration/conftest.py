"""What the integration tests share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytest_plugins = ["loopback", "serving"]

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CONTRACTS") or ROOT / ".build/debug/contracts").absolute()
SHOP = ROOT / "Tests/Integration/shop"
PROPERTY_RUNS = int(os.environ.get("PROPERTY_RUNS") or 1)

# For git, whoever runs the tests.
GIT_ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.com" for role in ("AUTHOR", "COMMITTER")},
    "GIT_CONFIG_GLOBAL": "/dev/null",
}


def seeds(count):
    """The seeds of a property test: `count` of them, times PROPERTY_RUNS."""
    return range(count * PROPERTY_RUNS)


def copy_example(folder):
    for name in ("schema", "contracts"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / ".contracts.yml", folder)


class Project:
    """A folder in which the built command runs."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        for path, text in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)

    def read(self, path):
        return (self.folder / path).read_text()

    def run(self, *arguments):
        return subprocess.run([COMMAND, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=300)

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.folder, env=GIT_ENVIRONMENT, check=True, capture_output=True)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "change")

    def cases(self, *arguments, kind="contract"):
        """The cases that `verify` reports, by name."""
        result = self.run("verify", "--format", "json", *arguments)
        assert result.returncode in (0, 1), result.stdout + result.stderr
        return {case["name"]: case for case in json.loads(result.stdout)["cases"] if case["kind"] == kind}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def archives(tmp_path_factory):
    """A folder with the archive of the command under test, and its checksum."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([ROOT / "Scripts/package", COMMAND, folder], check=True)
    return folder
