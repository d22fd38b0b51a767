"""Each format's asymmetric view, drawn by fatou and by that program's own pixel formula."""
import numpy as np
import pytest

WIDTH, HEIGHT = 48, 36
LIMIT = 60
CENTRE = -0.15 + 0.8j
# Screen offsets in half-heights, with y up.
SCREEN = (np.arange(WIDTH) + 0.5 - WIDTH / 2
          + 1j * (HEIGHT / 2 - 0.5 - np.arange(HEIGHT))[:, None]) / (HEIGHT / 2)
DOWN = SCREEN.conj()


def turn(degrees):
    return np.exp(1j * np.radians(degrees))


def stretch(offset, factor, degrees):
    along = offset / turn(degrees)
    return (along.real * factor + 1j * along.imag / factor) * turn(degrees)


def counts(points, step, julia):
    """Smooth counts to radius 256, by direct iteration."""
    z, c = (np.zeros_like(points), points) if julia is None else (points, julia)
    result = np.full(points.shape, np.inf)
    for n in range(1, LIMIT + 1):
        z = np.where(np.isinf(result), step(z) + c, 0)
        escaped = abs(z) > 256
        result[escaped] = n - np.log2(np.log(abs(z[escaped])) / np.log(256))
    return result


def check(fatou, name, text, points, step=np.square, julia=None):
    (fatou.folder / name).write_text(text)
    fatou("render", name, f"--size={WIDTH}x{HEIGHT}", "--bailout=256", "--backend=cpu",
          "-o", "counts.npy")
    got = np.load(fatou.folder / "counts.npy")
    want = counts(points, step, julia)
    assert np.isclose(got, want, atol=0.02).mean() > 0.97
    for wrong in (want[::-1], want[:, ::-1], want[::-1, ::-1]):
        assert np.isclose(got, wrong, atol=0.02).mean() < 0.7


def ship(z):
    return (abs(z.real) + 1j * abs(z.imag)) ** 2


KFR = f"Re: -0.15\nIm: 0.8\nZoom: 4\nIterations: {LIMIT}\n"
KFR_POSE = "RotateAngle: 25\nStretchAngle: 40\nStretchAmount: 0.5\n"


@pytest.mark.parametrize("extra, offset", [
    ("", DOWN),
    (KFR_POSE, stretch(turn(25) * DOWN, 2 ** 0.5, 40)),
    (KFR_POSE + "ImagPointsUp: 1\n", stretch(turn(25) * DOWN, 2 ** 0.5, 40).conj()),
], ids=["plain", "posed", "upward"])
def test_kalles_fraktaler(fatou, extra, offset):
    check(fatou, "a.kfr", KFR + extra, CENTRE + offset / 2)


F3 = f'location = {{real = "-0.15", imag = "0.8", zoom = "4"}}\nbailout.iterations = {LIMIT}\n'
F3_POSE = "[transform]\nrotate = 25.0\nstretch_angle = 40.0\nstretch_amount = 50.0\n"


@pytest.mark.parametrize("extra, offset", [
    ("", SCREEN),
    (F3_POSE, turn(25) * stretch(SCREEN, 2 ** 0.5, 40)),
    (F3_POSE + "reflect = true\n", turn(-25) * stretch(DOWN, 2 ** 0.5, 40)),
], ids=["plain", "posed", "reflected"])
def test_fraktaler_3(fatou, extra, offset):
    check(fatou, "a.f3.toml", F3 + extra, CENTRE + offset / 2)


@pytest.mark.parametrize("formula, step", [
    ("abs_x = true\nabs_y = true", ship),
    ("abs_x = true\nabs_y = true\nneg_y = true", lambda z: ship(z).conj()),
    ("neg_x = true", lambda z: (-z.conj()) ** 2),
    ('opcodes = "store mul absx add"', lambda z: abs((z * z).real) + 1j * (z * z).imag),
], ids=["ship", "flipped-ship", "tricorn", "celtic"])
def test_fraktaler_3_formulas(fatou, formula, step):
    check(fatou, "a.f3.toml", f"{F3}{F3_POSE}[[formula]]\n{formula}\n",
          CENTRE + turn(25) * stretch(SCREEN, 2 ** 0.5, 40) / 2, step)


def test_xaos(fatou):
    check(fatou, "a.xpf", f"(initstate)(angle 385)(maxiter {LIMIT})(view -0.15 0.8 1 1)",
          CENTRE + turn(-25) * DOWN / 2)


def test_xaos_julia(fatou):
    text = f"(initstate)(juliaseed -0.1 0.9)(julia #t)(maxiter {LIMIT})(view -0.15 0.8 1 1)"
    check(fatou, "a.xpf", text, CENTRE + DOWN / 2, julia=-0.1 + 0.9j)


@pytest.mark.parametrize("rest, across, degrees, skew", [
    ("", 1, 0, 0), ("/1/25", 1, 25, 0), ("/-1.5/25/20", -1.5, 25, 20)])
def test_fractint_centre(fatou, rest, across, degrees, skew):
    x = SCREEN.real / across + SCREEN.imag * np.tan(np.radians(skew))
    check(fatou, "a.par", f"a {{ reset maxiter={LIMIT} center-mag=-0.15/0.8/2{rest} }}",
          CENTRE + turn(-degrees) * (x + 1j * SCREEN.imag) / 2)


@pytest.mark.parametrize("corners, bottom_left", [
    ("-0.7/0.4/0.3/1.2", -0.7 + 0.3j), ("-0.7/0.4/0.3/1.2/0.3/1.4", 0.3 + 1.4j)])
def test_fractint_corners(fatou, corners, bottom_left):
    right = (SCREEN.real * 0.75 + 1) / 2 * (0.4 + 0.3j - bottom_left)
    up = (SCREEN.imag + 1) / 2 * (-0.7 + 1.2j - bottom_left)
    text = f"a {{ type=julia params=-0.1/+0.9 maxiter={LIMIT} corners={corners} }}"
    check(fatou, "a.par", text, bottom_left + right + up, julia=-0.1 + 0.9j)
