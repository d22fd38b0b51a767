"""Files that bring or name a formula: where it is found, and what is then drawn."""
import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT, LIMIT = 32, 24, 30
SCREEN = (np.arange(WIDTH) + 0.5 - WIDTH / 2
          + 1j * (HEIGHT / 2 - 0.5 - np.arange(HEIGHT))[:, None]) / (HEIGHT / 2)
CENTRE = 0.01 + 0.02j
UP, DOWN = CENTRE + SCREEN, CENTRE + SCREEN.conj()
PAR = f"reset=2004 center-mag=0.01/0.02/1 maxiter={LIMIT}"
KFR = f"Re: 0.01\nIm: 0.02\nZoom: 2\nIterations: {LIMIT}\nBailoutRadiusPreset: 1\n"
XPF = f"(maxiter {LIMIT})(view 0.01 0.02 1 2)"
F3 = (f'location.real = "0.01"\nlocation.imag = "0.02"\nlocation.zoom = "2"\n'
      f"bailout.iterations = {LIMIT}\nbailout.escape_radius = 2.0\n")
ENTRY = "a { reset=2004 type=formula formulafile=Mine.FRM formulaname=CUBE }\n"
GREYS = "colors=#000000<254>#ffff00"


def write(fatou, name, text):
    path = fatou.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("latin-1"))
    return name


def cube(mark, heading="Cube (XAXIS)"):
    return f"{heading} {{ ; {mark}\n z = pixel:\n z = z^3 + pixel\n |z| <= 4 }}\n"


def draw(fatou, name, output="a.npy"):
    fatou("render", name, f"--size={WIDTH}x{HEIGHT}", "--backend=cpu", "--threads=1", "-o", output)
    path = fatou.folder / output
    return np.load(path) if output == "a.npy" else np.asarray(Image.open(path)).astype(int)


def escape(z, steps, first=()):
    """The whole counts to radius 2, and the z that escaped, for steps taken in turn."""
    counts = np.full(z.shape, np.inf)
    with np.errstate(all="ignore"):
        for n, step in enumerate([*first, *steps * LIMIT][:LIMIT], 1):
            z = np.where(counts < n, z, step(z))
            counts[(counts > n) & ~(abs(z) <= 2)] = n
    return counts, z


def fold(z):
    return abs(z.real) + 1j * abs(z.imag)


ZERO = np.zeros(UP.shape, complex)
INVERTED = 0.3 / (UP - 0.1).conj() + 0.1
HYBRID = KFR + "UseHybridFormula: 1\nHybridFormula: "
SHIP, CUBIC = "|1,1,0,0,2,1,0;0,0,0,0,0,0,0;0", "|0,0,0,0,3,1,0;0,0,0,0,0,0,0;0"


@pytest.mark.parametrize("name, text, start, steps, first", [
    ("a.par", f"a {{ {PAR} type=formula formulaname=f params=0.5/0.1 function=sinh invert=0.3/0.1/0"
     " }\nfrm:f { z = pixel: z = p1*fn1(z) + z*z, |z| <= 4 }",
     INVERTED, [lambda z: (0.5 + 0.1j) * np.sinh(z) + z * z], []),
    ("a.par", f"a {{ {PAR} type=formula formulaname=f params=-0.8/0.3 ismand=n }}\n"
     "frm:f { if (ismand) \n c = pixel \n else \n c = p1 \n endif \n"
     " z = pixel: z = z*z + c, |z|<=4}",
     UP, [lambda z: z * z - 0.8 + 0.3j], []),
    ("a.par", f"a {{ {PAR} type=manzpower params=0.1/0/2.5/0 initorbit=0/0.2 }}",
     ZERO + 0.1 + 0.2j, [lambda z: z ** 2.5 + UP], []),
    ("a.kfr", KFR + "FractalType: 42\nFactorAR: 0.5\nFactorAI: 1\nSeedR: 0.25\n",
     ZERO + 0.25, [lambda z: (0.5 + 1j) * z ** 2 + z ** 3 + DOWN], []),
    ("a.kfr", HYBRID + f"0/2{SHIP}/1{CUBIC}",
     ZERO, [lambda z: fold(z) ** 2 + DOWN] * 2 + [lambda z: z ** 3 + DOWN], []),
    ("a.kfr", HYBRID + f"1/3{SHIP}/1{CUBIC}",
     ZERO, [lambda z: z ** 3 + DOWN], [lambda z: fold(z) ** 2 + DOWN] * 3),
    ("a.kfr", HYBRID + "0/1|0,0,1,0,2,1,0;0,0,0,0,1,0,-0.5;1|0,0,0,0,1,2,0;0,0,0,0,0,3,0;3",
     ZERO, [lambda z: 2 * (z.conj() ** 2 + 0.5j * z) / 3 + DOWN], []),
    ("a.f3.toml", F3 + "[[formula]]\npower = 3\nneg_x = true\n"
     '[[formula]]\nopcodes = "absx absy sqr rot{90} mul add"',
     ZERO, [lambda z: UP - z.conj() ** 3, lambda z: 1j * fold(z) ** 2 * z + UP], []),
    ("a.xpf", "(formula 'mandel)(bailout 4)(plane 3)(perturbation 0.1 0)" + XPF,
     DOWN / 2 - DOWN ** 2 / 4 + 0.1, [lambda z: z * z + DOWN / 2 - DOWN ** 2 / 4], []),
    ("a.xpf", '(formula \'user)(usrform "2Z^2^2(1-.5I)+LOGN(5;{1;2})RABS(Z)+C")(usrformInit "c/2")'
     + XPF, DOWN / 2,
     [lambda z: 2 * z ** 4 * (1 - 0.5j) + np.log(1 + 2j) / np.log(5) * abs(z.real) + DOWN], []),
], ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "")
def test_counts(fatou, name, text, start, steps, first):
    want, _ = escape(start, steps, first)
    assert len(np.unique(want)) > 5
    assert (np.ceil(draw(fatou, write(fatou, name, text))) == want).mean() > 0.99


def test_the_mandelbrot_set_takes_another_test(fatou):
    z, want = UP, np.full(UP.shape, np.inf)
    for n in range(1, LIMIT + 1):
        z = np.where(want < n, 0, z * z + UP)
        want[(want > n) & (abs(z.real) >= 2)] = n
    name = write(fatou, "a.par", f"a {{ {PAR} type=mandel bailoutest=real }}")
    assert (np.ceil(draw(fatou, name)) == want).mean() > 0.99


def test_xaos_tests_the_first_z(fatou):
    name = write(fatou, "a.xpf", "(formula 'barnsley)(juliaseed 0.4 0.7)(view 0 0 1 4)")
    counts = draw(fatou, name)
    assert (counts[abs(2 * SCREEN) > 2] <= 1).all() and np.isinf(counts[abs(SCREEN) < 0.5]).all()


def test_the_first_step_of_xaos_catseye_stays(fatou):
    counts = draw(fatou, write(fatou, "a.xpf", "(formula 'catseye)" + XPF))
    assert (counts > 2).all() and np.isinf(counts).any()


@pytest.mark.parametrize("keys, limit", [
    ("type=julia bailout=1", "limit = 1:"),
    ("type=lambdafn biomorph=3", "limit = 100:"),
    ("reset=1730 type=lambdafn biomorph=3", "limit = 2500:"),
])
def test_the_limit_that_fractint_takes(fatou, keys, limit):
    assert limit in fatou.scene(write(fatou, "a.par", f"a {{ {keys} }}"))["formula"]


@pytest.mark.parametrize("keys, index, slack", [
    ("", lambda n, z: n, 1),
    ("decomp=256", lambda n, z: np.angle(z) % (2 * np.pi) / np.pi * 128 // 1, 1),
    ("decomp=8", lambda n, z: np.angle(z) % (2 * np.pi) / np.pi * 4 // 1 + 1, 0),
    ("potential=200/150", lambda n, z: 199 - 150 * np.sqrt(np.log(abs(z) ** 2) / 2 ** (n + 2)), 6),
])
def test_fractint_colours_of_a_formula(fatou, keys, index, slack):
    counts, z = escape(UP, [lambda z: z * z + UP])
    name = write(fatou, "a.par", f"a {{ {PAR} type=formula formulaname=f {keys} {GREYS} }}\n"
                 "frm:f { z = pixel: z = z*z + pixel, |z| <= 4 }")
    outside = (counts > 1) & (counts < LIMIT)
    error = draw(fatou, name, "a.png")[outside, 0] - index(counts[outside], z[outside])
    assert (abs(error) <= slack).mean() > 0.95


def test_the_inside_of_bof60(fatou):
    orbit = [UP]
    with np.errstate(all="ignore"):
        for _ in range(LIMIT):
            orbit.append(orbit[-1] ** 2 + UP)
    inside = abs(orbit[-1]) < 2
    name = write(fatou, "a.par", f"a {{ {PAR} type=formula formulaname=f inside=bof60 {GREYS} }}\n"
                 "frm:f { z = pixel: z = z*z + pixel, |z| <= 4 }")
    want = 75 * abs(np.array(orbit[1:])).min(0)[inside]
    assert want.max() > 20
    assert (abs(draw(fatou, name, "a.png")[inside, 0] - want) <= 2)[want > 2].mean() > 0.95


def test_the_nearest_formula_is_taken(fatou):
    places = ["pars/a.par", "pars/mine.frm", "pars/Formula/MINE.frm", "formula/mine.frm",
              "library/deep/er/mine.frm", "formula/other.frm", "library/other.frm"]
    write(fatou, "library/deep/mine.frm", cube("without it", "Square"))
    for place in places:
        write(fatou, place, ENTRY + cube(place, "frm:cube") if ".par" in place else cube(place))
    for place in places:
        result = fatou("show", "pars/a.par", "--library=library")
        assert place in result.stdout
        assert ("taken from other.frm" in result.stderr) == ("other" in place)
        (fatou.folder / place).unlink()
        write(fatou, "pars/a.par", ENTRY)
    assert "CUBE of Mine.FRM was not found" in fatou("show", "pars/a.par", status=2).stderr


@pytest.mark.parametrize("written", ["../away/x.frm", "{}/away/x.frm", "..\\away\\x.frm", ".."])
def test_a_name_leads_to_no_other_folder(fatou, written):
    write(fatou, "away/x.frm", cube("away"))
    write(fatou, "pars/a.par", ENTRY.replace("Mine.FRM", written.format(fatou.folder)))
    assert "not found" in fatou("show", "pars/a.par", status=2).stderr


def test_a_saved_scene_needs_no_library(fatou):
    write(fatou, "library/mine.frm", cube("by Andr\xe9 \"\"\" \x1b[0m").replace("\n", "\r\n"))
    options = [write(fatou, "a.par", ENTRY), "--library=library", "--size=8x6"]
    for saved in ("a.toml", "a.png"):
        fatou("render", *options, "--backend=cpu", "-o", saved)
    want = fatou.scene(*options)
    (fatou.folder / "library/mine.frm").unlink()
    assert fatou.scene("a.toml") == fatou.scene("a.png") == want and "by Andr" in want["formula"]
    assert "z = pixel:\\n" in (fatou.folder / "a.toml").read_text()


def test_a_frm_is_a_list_of_entries(fatou):
    text = ("comment { of no use: |z| }\n" + cube("one", "Cube(XAXIS) =") + cube("two", "cube")
            + "Odd { z = pixel: z = z + , |z| < 4 }\n" + cube("three", "cube"))
    for name in ("a.frm", "misnamed.txt"):
        listing = fatou("show", write(fatou, name, text), status=2).stderr
        assert "4 entries" in listing and "XAXIS" not in listing and "column" in listing
    for entry, mark in (("Cube", "one"), ("cube", "two"), ("CUBE#2", "three")):
        assert mark in fatou.scene("a.frm", f"--entry={entry}")["formula"]
    assert "equal" in fatou.scene(write(fatou, "c.frm", cube("equal", "x=-y")))["formula"]
    scene = fatou.scene(write(fatou, "b.txt", cube("alone", "Cube =")))
    assert "alone" in scene["formula"] and float(scene["zoom"]) == pytest.approx(4 / 3)


def test_a_hybrid_of_one_tuned_formula_is_tuned(fatou):
    scene = fatou.scene(write(fatou, "a.kfr", f"FractalType: 0\nUseHybridFormula: 1\n"
                                              f"HybridFormula: 0/1{SHIP}\n"))
    assert (scene["formula"], scene["re"], scene["zoom"]) == ("burning-ship", "0", "1")


def test_a_negative_magnification_is_a_half_turn(fatou):
    scene = fatou.scene(write(fatou, "a.par", "a { center-mag=0/0/-2 }"))
    assert (float(scene["zoom"]), abs(scene["rotate"])) == (4, 180)
