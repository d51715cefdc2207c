"""What a write leaves behind: the file's owner, and after a signal no temporary file."""

import os
import signal
import subprocess

import pytest
from conftest import COMMAND

BROKEN, MENDED = '{"data": {"n": "7"}}', '{"data": {"n": 7}}'


def write_bodies(project, count):
    stubs = [
        f"- {{ scenario: s{n}, graphQL: {{ query: '{{ n }}' }}, response: {{ body: {{ file: {n}.json }} }} }}"
        for n in range(count)
    ]
    files = {f"contracts/{n}.json": BROKEN for n in range(count)}
    project.write({"schema.graphql": "type Query { n: Int }", "contracts/a.yaml": "\n".join(stubs), **files})
    return [project.folder / path for path in files]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_and_the_mode_stay(project):
    (body,) = write_bodies(project, 1)
    os.chown(body, 1234, 5678)
    body.chmod(0o640)
    assert project.run("fix").returncode == 0
    status = body.stat()
    assert (body.read_text(), status.st_uid, status.st_gid, status.st_mode & 0o777) == (MENDED, 1234, 5678, 0o640)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_among_the_writes_leaves_only_whole_files(project, number):
    bodies = write_bodies(project, 600)
    with subprocess.Popen([COMMAND, "fix"], cwd=project.folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and bodies[0].read_text() == BROKEN:
            pass
        process.send_signal(number)
    assert not list(project.folder.rglob(".*.tmp"))
    assert MENDED in {body.read_text() for body in bodies} <= {BROKEN, MENDED}
