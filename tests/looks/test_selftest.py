import pytest


@pytest.mark.parametrize("precision", ["single", "double"])
def test_every_check_passes_and_says_what_it_saw(fatou, precision):
    out = fatou("selftest", "--backend=cpu", f"--precision={precision}").stdout
    assert "11 22 33 44 55" in out
    assert out.count("1 1 1 1 1 0 0 0 0 0") == 2
    assert "peaks at 1 and 2\n" in out
    assert [line[12:].split()[0] for line in out.splitlines()[1:]] == ["ok"] * 8


def test_a_named_back_end_that_is_unavailable_fails(fatou):
    result = fatou("selftest", "--backend=cuda", env={"CUDA_VISIBLE_DEVICES": ""}, status=1)
    assert result.stdout == ""
    assert "CUDA" in result.stderr


def test_one_wrong_sum_gives_status_1_and_the_other_checks_still_run(fatou):
    fatou.path = fatou.path.parent / "tests" / "faulty_fatou"
    result = fatou("selftest", "--backend=cpu", status=1)
    verdicts = [line[12:].split()[0] for line in result.stdout.splitlines()[1:]]
    assert verdicts == ["FAILED"] * 2 + ["ok"] * 6
    assert "11 22 33 44 -1" in result.stdout
    assert "3000000 of 3000001 sums right" in result.stdout
    assert "2 of 8 checks failed" in result.stderr
