import pytest


@pytest.mark.parametrize("precision", ["single", "double"])
def test_every_check_passes_and_says_what_it_saw(fatou, precision):
    out = fatou("selftest", "--backend=cpu", f"--precision={precision}").stdout
    assert "11 22 33 44 55" in out
    assert out.count("1 1 1 1 1 0 0 0 0 0") == 2
    assert "peaks at 1 and 2\n" in out
    assert [line[12:].split()[0] for line in out.splitlines()[1:]] == ["ok"] * 7


def test_a_named_back_end_that_is_unavailable_fails(fatou):
    result = fatou("selftest", "--backend=cuda", env={"CUDA_VISIBLE_DEVICES": ""}, status=1)
    assert result.stdout == ""
    assert "CUDA" in result.stderr
