"""Small inputs on which the command could go wrong, each a shell function that asserts the right result."""

import re
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND, GIT_ENVIRONMENT

FOLDER = Path(__file__).parent / "faults"
CASES = [
    pytest.param(path, name, id=f"{path.stem}-{name}")
    for path in sorted(FOLDER.glob("*.bash"))
    for name in re.findall(r"^case_(\w+)\(\)", path.read_text(), re.MULTILINE)
]


@pytest.mark.parametrize(("path", "name"), CASES)
def test_a_case_holds(path, name, tmp_path):
    (tmp_path / "app").mkdir()
    result = subprocess.run(
        ["bash", "-ec", 'source "$1"; source "$2"; "$3"', "bash", FOLDER / "helpers.bash", path, f"case_{name}"],
        cwd=tmp_path / "app",
        env={**GIT_ENVIRONMENT, "binary": str(COMMAND), "log": str(tmp_path / "log")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout
