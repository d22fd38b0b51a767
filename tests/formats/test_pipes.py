"""FILE may be a pipe, which can be read only once."""
import subprocess

import pytest


def show_piped(fatou, name, status=0):
    with subprocess.Popen(["cat", name], cwd=fatou.folder, stdout=subprocess.PIPE) as cat:
        return fatou("show", "/dev/stdin", stdin=cat.stdout, status=status)


@pytest.mark.parametrize("name", ["a.png", "a.exr", "a.toml"])
def test_a_pipe_opens_like_the_file(fatou, name):
    fatou("render", "--re=-1.25", "--im=0.045", "--zoom=300", "--size=160x90", "-o", name)
    assert show_piped(fatou, name).stdout == fatou("show", name).stdout


def test_a_picture_too_large_for_a_pipe_is_not_called_damaged(fatou):
    (fatou.folder / "large.png").write_bytes(b"\x89PNG" + bytes(17 << 20))
    assert "name its file" in show_piped(fatou, "large.png", status=2).stderr
