"""What a write leaves behind: the file's owner, and after a signal no temporary file."""

import os
import resource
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
def test_a_signal_among_the_writes_leaves_all_of_them_written(project, number):
    bodies = write_bodies(project, 600)
    with subprocess.Popen([COMMAND, "fix"], cwd=project.folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and bodies[0].read_text() == BROKEN:
            pass
        process.send_signal(number)
    assert not list(project.folder.rglob(".*.tmp"))
    assert {body.read_text() for body in bodies} == {MENDED}


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_file_past_the_size_limit_leaves_every_file_as_it_was(project, is_linked):
    bodies = write_bodies(project, 3)
    bodies[1].write_text(BROKEN + " " * 9000)
    if is_linked:
        for body in bodies:
            os.link(body, project.folder / body.name)
    before = [body.read_text() for body in bodies]
    result = subprocess.run(
        [COMMAND, "fix"],
        cwd=project.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
    )
    assert result.returncode == 2 and "1.json" in result.stderr and "no file was changed" in result.stderr
    assert [body.read_text() for body in bodies] == before
    assert not list(project.folder.rglob(".*.tmp"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_nothing_is_written_if_the_log_cannot_be(project):
    (body,) = write_bodies(project, 1)
    with open("/dev/full", "w") as full:
        assert subprocess.run([COMMAND, "fix"], cwd=project.folder, stdout=full).returncode == 2
    assert body.read_text() == BROKEN
