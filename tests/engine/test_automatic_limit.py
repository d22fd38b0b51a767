"""The automatic limit at cusps and necks, and the memory that a long orbit may take."""
import math
import re

import numpy as np
import pytest

WARNING = re.compile(r"(\d+) of (\d+) pixels .* undecided .*--iterations")


def render(fatou, view, **options):
    """The counts, and how many pixels are said to be undecided."""
    result = fatou.capped("render", *view.split(), "--backend=cpu", "--threads=2", "-o", "c.npy",
                          **options)
    counts = np.load(fatou.folder / "c.npy")
    warning = WARNING.search(result.stderr)
    assert int(warning[2]) == counts.size if warning else result.stderr == ""
    return counts, int(warning[1]) if warning else 0


def needs_address_limit(fatou):
    if b"__asan_init" in fatou.path.read_bytes():
        pytest.skip("a sanitizer cannot run under a limit on its addresses")


@pytest.mark.parametrize("view, undecided", [
    ("--re=-0.75 --im=0 --zoom=1e13 --size=16x9", 0),
    ("--re=-0.75 --im=0 --zoom=1e300 --size=16x9 --precision=single", 0),
    ("--re=0.25 --im=0 --zoom=1e15 --size=16x10 --precision=double", 0),
    ("--re=-1.25 --im=0 --zoom=1e15 --size=16x9", 72),
    ("--julia=0.25,0 --re=0.5 --im=0 --zoom=1e30 --size=16x10", 160),
])
def test_a_cusp_or_a_neck_gives_a_picture(fatou, view, undecided):
    counts, said = render(fatou, view)
    assert np.isinf(counts).all() and said == undecided


@pytest.mark.parametrize("view", [
    "--julia=-0.75,0.00001 --size=33x19",
    "--julia=0.2500000001,0 --size=33x19",
    "--julia=0.38490018,0 --power=3 --size=33x19",
    # Just beyond the cusp of a minibrot of period 6, and off the axes, where points do stay.
    "--julia=-1.9963752469048026,0 --zoom=650 --size=32x18",
])
def test_dust_has_no_inside(fatou, view):
    counts, said = render(fatou, view)
    assert np.isinf(counts).mean() < 0.007 and said == 0


def test_a_sliver_along_the_middle_row_escapes(fatou):
    counts, said = render(fatou, "--re=0.25 --im=0 --zoom=1e9 --size=33x19")
    beyond_cusp = np.arange(1, 17) * 4 / 19e9
    assert counts[9, 17:] == pytest.approx(math.pi / np.sqrt(beyond_cusp), abs=5)
    assert np.isfinite(counts).sum() == 16 and said == 0


def test_only_pixels_in_doubt_at_the_automatic_limit_are_spoken_of(fatou):
    counts, said = render(fatou, "--julia=-0.75,0 --size=33x19")
    assert said == np.isinf(counts).sum() == 105
    assert render(fatou, "--julia=-0.75,0 --size=33x19 --iterations=1024")[1] == 0
    assert render(fatou, "--julia=-0.74,0 --size=33x19")[1] == 0


def test_a_video_passes_a_neck_and_says_what_is_undecided(fatou):
    needs_address_limit(fatou)
    result = fatou.capped("video", "--re=-1.25", "--im=0", "--zoom=2e15", "--from-zoom=1e15",
                          "--size=16x10", "--seconds=1", "--fps=2", "--backend=cpu", "--threads=2",
                          "-o", "frames")
    assert len(list((fatou.folder / "frames").glob("*.png"))) == 2
    assert re.search(r"50% .* undecided .*--iterations", result.stderr)


def test_a_view_that_fits_is_drawn_whatever_its_limit(fatou):
    needs_address_limit(fatou)
    counts, _ = render(fatou, "--re=-0.75 --im=3e-7 --zoom=1e18 --iterations=2e9 --size=4x4")
    assert counts == pytest.approx(10471981, abs=20)


def test_a_view_that_does_not_fit_is_refused_with_a_limit_that_does(fatou):
    """At the cusp of a minibrot of period 4, whose orbit dips often and so has many BLAs. The
    stretch needs every point to all its bits, so none can be left out."""
    needs_address_limit(fatou)
    view = "--re=-1.9405507889761495 --im=0 --zoom=1e21 --stretch=1e3 --size=4x4"
    refusal = fatou.capped("render", *view.split(), "--iterations=2e9", "--backend=cpu",
                           "--threads=2", "-o", "c.npy", status=1).stderr
    advice = re.search(r"the memory that this process may use .* (--iterations=\d+)", refusal)
    assert np.isinf(render(fatou, f"{view} {advice[1]}")[0]).all()
    assert render(fatou, view)[1] == 16
