"""Other programs' files, through the command line."""
import random
import tomllib

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from pictures import one_pixel_exr, png_chunk

RE = "-0.159200000000000000000000000000000000000000000000000000000000007"
CLEAN = {
    "a.kfr": f"Re: {RE}\nIm: 1.03\nZoom: 1.0e+012\nIterations: 900\nColors: 1,2,3,4,5,6,\n",
    "a.f3.toml": f'[location]\nreal = "{RE}"\nimag = "1.03"\nzoom = "1.0e+012"\n'
                 "[bailout]\niterations = 900\n",
    "a.xpf": f"; a remark\n(initstate)\n(maxiter 900)\n(view {RE} 1.03 4E-012 4E-012)\n",
    "a.par": f"a {{ ; a remark }}\n reset maxiter=900\n center-mag={RE}/1.03/5.0e+011\n}}\n",
}
WRAPS = {"a.kfr": "\n", "a.par": "\\ \n     "}


def show(fatou, name, text, *args, **options):
    (fatou.folder / name).write_bytes(text.encode())
    return fatou("show", name, *args, **options)


def scene_of(fatou, name, text, *args):
    return tomllib.loads(show(fatou, name, text, *args).stdout)


def assert_is_the_place(scene):
    assert (scene["re"], scene["im"], scene["iterations"], scene["julia"]) == (RE, "1.03", 900, "")
    assert float(scene["zoom"]) == 1e12


@pytest.mark.parametrize("name", CLEAN)
def test_untidy_files_read_like_clean_ones(fatou, name):
    text = CLEAN[name]
    clean = scene_of(fatou, name, text)
    assert_is_the_place(clean)
    untidy = "\ufeff\r\n" + text.replace("\n", " \t\r\n\r\n").rstrip()
    assert scene_of(fatou, name.upper(), untidy) == clean
    assert scene_of(fatou, "misnamed.txt", text + "\x1a") == clean
    assert scene_of(fatou, name, text.replace(" ", "\xa0")) == clean
    if name in WRAPS:
        assert scene_of(fatou, name, text.replace(RE, RE[:20] + WRAPS[name] + RE[20:])) == clean


@pytest.mark.parametrize("name, text, iterations, re, zoom", [
    ("a.kfr", "Re: 1\nIm: 0\nZoom: 3\n", 200, 1, 3),
    ("a.f3.toml", 'program = "fraktaler-3"\n', 1024, 0, 1),
    ("a.xpf", "(julia #t)(view 1 1 1 1)(formula 'mandel)", 170, -0.75, 1.6),
    ("a.par", "a { maxiter=9 type=julia reset }", 150, -0.5, 4 / 3),
])
def test_defaults(fatou, name, text, iterations, re, zoom):
    scene = scene_of(fatou, name, text)
    assert (scene["iterations"], float(scene["re"]), scene["julia"]) == (iterations, re, "")
    assert float(scene["zoom"]) == pytest.approx(zoom)


def test_deep_corners_keep_every_digit(fatou):
    zeros = "0" * 400
    scene = scene_of(fatou, "a.par",
                     f"a {{ corners=-1.5{zeros}5/-1.5{zeros}1/0.1{zeros}1/0.1{zeros}4 }}")
    assert (scene["re"], scene["im"]) == (f"-1.5{zeros}3", f"0.1{zeros}25")
    assert scene["zoom"].startswith("1.3333333") and scene["zoom"].endswith("e402")
    assert scene["stretch"] == 1


KFR = CLEAN["a.kfr"]


@pytest.mark.parametrize("name, text, cause", [
    ("a.kfr", KFR + "FractalType: 103\n", "line 6: the formula of FractalType 103"),
    ("a.kfr", KFR + "FractalType: 100\nPower: 4\n", "FractalType 100 and Power 4"),
    ("a.kfr", KFR + "UseHybridFormula: 1\n", "no HybridFormula"),
    ("a.kfr", KFR + "UseHybridFormula: 1\nHybridFormula: 1/1|0,0,0,0,2,1,0\n", "no group"),
    ("a.kfr", KFR + "UseHybridFormula: 1\nHybridFormula: 0/1" + "|0,0,0,0,2,1;0,0,0,0,3,1" * 60,
     "characters"),
    ("a.kfr", KFR.replace("1.03", "1,03"), "line 2: Im"),
    ("a.kfr", KFR.replace("5,6,", "5,"), "line 5: Colors"),
    ("a.kfr", "Re: 1\nIm: 0\n", "Zoom"),
    ("a.f3.toml", "[[formula]]\n" * 32 + "[[formula]]\npower = 3\n", "line 33: a hybrid of over"),
    ("a.f3.toml", '[[formula]]\nopcodes = "sqr exp add"\n', 'line 2: the opcode "exp"'),
    ("a.f3.toml", '[[formula]]\nopcodes = "sqr"\n', "must be add"),
    ("a.f3.toml", f'[[formula]]\nopcodes = "{"absx store negx mul " * 15} add"', "characters"),
    ("a.f3.toml", '[location]\nzoom = "0"\n', "line 2: location.zoom"),
    ("a.f3.toml", '[location]\nzoom = "1', "line 2"),
    ("a.toml", '[package]\nname = "x"\n', "neither"),
    ("a.xpf", "(initstate)\n(formula 'novel)", "line 2: the formula novel"),
    ("a.xpf", '(formula \'user)(usrform "rand(z)")', "the name rand in usrform"),
    ("a.xpf", '(formula \'user)(usrform "z^2+)")', "usrform: column 5"),
    ("a.xpf", f'(formula \'user)(usrform "{"sqr(" * 40}z{")" * 40}")', "characters"),
    ("a.xpf", f'(formula \'user)(usrform "{"(" * 9000}")', "deep"),
    ("a.xpf", "(initstate)\n(view 0 0 1", "line 2: the command has no closing"),
    ("a.xpf", "(view 0 0 1 0)", "line 1: view"),
    ("a.par", "a {\ntype=lyapunov }", "line 2: the formula type=lyapunov"),
    ("a.par", "a { 3d=overlay filename=a.gif colors=000 }", "a 3D transform of a picture"),
    ("a.par", "a { type=formula }", "needs a formulaname"),
    ("a.par", "a { type=formula formulaname=b formulafile=c.frm }", "b of c.frm was not found"),
    ("a.par", "a { type=lambda bailoutest=xor }", "xor"),
    ("a.frm", "\n\na { z = pixel:\n z = z + rand, |z| < 4 }", "random numbers"),
    ("a.par", "a { corners=0/1/0/1\n 25 }", "line 2"),
    ("a.par", "a { corners=0/0/0/1 }", "no area"),
    ("a.par", "a { colors=000<300>zzz }", "256 colours"),
    ("a.par", "a { reset", "closing brace"),
    ("a.map", "0 0 0\n", "--palette"),
    ("a.kfr", " \n", "empty"),
    ("a.jpg", "\0", "not UTF-8 text"),
], ids=lambda value: value[-30:])
def test_refusals_name_the_file_and_the_cause(fatou, name, text, cause):
    result = show(fatou, name, text, status=2)
    assert name in result.stderr and cause in result.stderr
    assert result.stdout == ""


def test_a_huge_text_is_refused(fatou):
    assert "16 MiB" in show(fatou, "a.kfr", KFR + "\n" * (16 << 20), status=2).stderr


def test_one_warning_lists_what_is_left_out(fatou):
    assert show(fatou, "a.kfr", KFR).stderr == ""
    lines = show(fatou, "a.kfr", KFR + "MultiColor: 1\nColorMethod: 7\n").stderr.splitlines()
    assert len(lines) == 1 and "infinite waves" in lines[0] and "ColorMethod 7" in lines[0]


XPF = CLEAN["a.xpf"]
F3 = CLEAN["a.f3.toml"]


@pytest.mark.parametrize("name, text, named", [
    ("a.par", "a { reset symmetry=xaxis periodicity=-1 passes=b fillcolor=3 inside=zmag novel=1 "
     "outside=fmod logmap=2 }", "symmetry periodicity fillcolor zmag novel fmod logmap"),
    ("a.par", "a { reset inside=7 outside=9 passes=g2 }", "inside=7 outside=9 passes"),
    ("a.par", "a { reset symmetry=none periodicity=0 fillcolor=3 float=y video=f3 }", ""),
    ("a.frm", "a { z = pixel: k = k + 1, z = z*z + k, |z| < 4 }", "variables"),
    ("a.frm", "a { z = pixel, k = 0: k = k + 1, z = z*z + k + unset, |z| < 4 }", ""),
    ("a.kfr", KFR + "Smooth: 0\nMirror: 1\nSmoothMethod: 1\nZoom: 5\nPower = 3\n",
     "bands mirrored smoothing Zoom Power"),
    ("a.kfr", "Re: 0\nIm: 0\nZoom: 1\nIterDiv: 3\n", "IterDiv"),
    ("a.xpf", XPF + '(cycling #t)(text "x")(load "b")(defaultpalette 0)',
     "cycling text load default"),
    ("a.xpf", XPF + "(cycling #f)(periodicity #f)(range 2)", ""),
    ("a.f3.toml", F3 + "iteration = 5\n[Transform]\n[[formula]]\nrot = 1",
     "bailout.iteration Transform formula.rot"),
    ("a.f3.toml", F3 + "maximum_bla_steps = 9\n[render]\nsave_png = true", ""),
])
def test_nothing_that_changes_the_picture_is_dropped_in_silence(fatou, name, text, named):
    warning = show(fatou, name, text).stderr
    assert all(word in warning for word in named.split()) and bool(warning) == bool(named)


@pytest.mark.parametrize("remark", [
    "Found this near the big neck, enjoy", "\n2019", "-----", "see https://example.org/1", "e\t:-)",
])
@pytest.mark.parametrize("last", ["Re", "Zoom", "Iterations"])
def test_a_remark_is_no_part_of_a_value(fatou, last, remark):
    rows = [f"Re: {RE}", "im: 1.03", "Zoom: 1e12", "ITERATIONS: 900"]
    rows.sort(key=lambda row: row.lower().startswith(last.lower()))
    text = "Re: Your deep zoom\n" + "\n".join(rows) + "\n" + remark
    if (last, remark) == ("Re", "\n2019"):
        assert scene_of(fatou, "a.kfr", text)["re"] == RE + "2019"  # wrapped, and double-spaced
    else:
        assert_is_the_place(scene_of(fatou, "a.kfr", text))


def test_a_number_below_a_short_value_is_a_remark(fatou):
    result = show(fatou, "a.kfr", "Re: -0.75\nIm: 0.1\nZoom: 1E5\n12\n")
    assert float(tomllib.loads(result.stdout)["zoom"]) == 1e5 and '"12" on line 4' in result.stderr


@pytest.mark.parametrize("opcodes, formula, power", [
    ("mul add", "mandelbrot", 2), ("sqr mul add", "mandelbrot", 3),
    ("sqr mul store mul add", "mandelbrot", 6), ("sqr store mul add", "mandelbrot", 4),
    ("store absx absy sqr add", "burning-ship", 2), ("mul absx add", "celtic", 2),
])
def test_opcodes_start_with_a_store(fatou, opcodes, formula, power):
    scene = scene_of(fatou, "a.f3.toml", f'[[formula]]\nopcodes = "{opcodes}"')
    assert (scene["formula"], scene["power"]) == (formula, power)


def test_fraktaler_3_sampling(fatou):
    scene = scene_of(fatou, "a.f3.toml", F3 + "[image]\nsubframes = 4\nsubsampling = 2")
    assert (scene["samples"], scene["size"]) == (4, "512x288")


def test_entries(fatou):
    text = ("comment { x }\nfirst one { maxiter=11 }\nbroken { maxiter=5\nodd { type=plasma }\n"
            "first one { maxiter=22 }\nfrm:f { z = z }\n")
    listing = show(fatou, "a.par", text, status=2).stderr
    assert all(word in listing for word in ("first one", "broken", "plasma", "4 entries"))
    assert fatou.scene("a.par", "--entry=FIRST ONE")["iterations"] == 11
    assert fatou.scene("a.par", "--entry=first one#2")["iterations"] == 22
    assert "first one" in fatou("show", "a.par", "--entry=absent", status=2).stderr


def render(fatou, name, text):
    """The colours and the counts of a view with broad bands."""
    (fatou.folder / name).write_text(text)
    for output in ("a.png", "a.npy"):
        fatou("render", name, "--size=32x24", "--backend=cpu", "-o", output)
    return np.asarray(Image.open(fatou.folder / "a.png")), np.load(fatou.folder / "a.npy")


@pytest.mark.parametrize("method, transfer", [(0, lambda n: n), (1, np.sqrt), (3, np.log)])
def test_kalles_fraktaler_colours(fatou, method, transfer):
    keys = np.array([[200, 30, 30], [30, 200, 120], [60, 60, 250]])
    colours, counts = render(
        fatou, "a.kfr", f"Re: 0.4\nIm: 0.7\nZoom: 8\nIterDiv: 0.004\nColorMethod: {method}\n"
        f"ColorOffset: 300\nColors: {','.join(map(str, keys[:, ::-1].flat))},\n")
    outside = counts < 20
    place = (transfer(counts[outside]) / 0.004 + 300) % 1024 / 1024 * 3
    key = place.astype(int)
    share = ((1 - np.cos(np.pi * (place - key))) / 2)[:, None]
    want = keys[key] * (1 - share) + keys[(key + 1) % 3] * share
    assert outside.mean() > 0.5 and abs(colours[outside] - want).max() <= 5


def test_fractint_colours(fatou):
    scene = scene_of(fatou, "a.par", "a { inside=5 colors=000z00<2>00z#123456 }")
    assert scene["palette"].split(",")[:6] == [
        "#ff0000", "#aa0055", "#5500aa", "#0000ff", "#123456", "#a2a2a2"]
    assert (scene["inside-colour"], scene["palette-period"]) == ("#123456", 255)

    (fatou.folder / "maps").mkdir()
    assert "two.map" in show(fatou, "maps/a.par", "a { colors=@two.map }").stderr
    (fatou.folder / "maps" / "two.map").write_text("0 0 0\n1 2 3\n")
    assert fatou.scene("maps/a.par")["palette"].startswith("#010203,")


def test_an_imported_palette_outlives_its_file(fatou):
    (fatou.folder / "A.GPL").write_text("GIMP Palette\nName: x\n#\n1 2 3 one\n4 5 6 two\n")
    fatou("render", "--palette=A.GPL", "-o", "a.toml")
    (fatou.folder / "A.GPL").unlink()
    assert fatou.scene("a.toml")["palette"] == "#010203,#040506"


@pytest.mark.parametrize("name, key, compressed", [
    ("a.kfr", "comment", False), ("a.f3.toml", "Comment", False), ("a.xpf", "Metadata", True)])
def test_locations_inside_png(fatou, name, key, compressed):
    path = fatou.folder / "a.png"
    texts = PngImagePlugin.PngInfo()
    texts.add_text(key, CLEAN[name], zip=compressed)
    Image.new("RGB", (8, 8)).save(path, pnginfo=texts)
    assert_is_the_place(fatou.scene(path))


def test_text_after_the_pixels_and_damage(fatou):
    path = fatou.folder / "a.png"
    Image.frombytes("RGB", (200, 200), random.Random(1).randbytes(120000)).save(path)
    assert "no location" in fatou("show", path, status=2).stderr
    plain = path.read_bytes()
    text = png_chunk(b"tEXt", b"Comment\0" + KFR.encode() + b"ImageWidth: 64\nImageHeight: 48")
    path.write_bytes(plain[:-12] + text + plain[-12:])
    assert_is_the_place(fatou.scene(path))
    assert fatou.scene(path)["size"] == "64x48"
    path.write_bytes(plain[:33] + text + plain[33:-2000])
    assert "cut short" in fatou("show", path, status=2).stderr


@pytest.mark.parametrize("name, key", [("a.kfr", "KallesFraktaler2+"), ("a.f3.toml", "Fraktaler3")])
def test_locations_inside_exr(fatou, name, key):
    path = fatou.folder / "a.exr"
    path.write_bytes(one_pixel_exr(key, CLEAN[name]))
    assert_is_the_place(fatou.scene(path))
    path.write_bytes(one_pixel_exr(key, CLEAN[name])[:-6])
    assert "cut short" in fatou("show", path, status=2).stderr
    path.write_bytes(one_pixel_exr("owner", "x"))
    assert "no location" in fatou("show", path, status=2).stderr


@pytest.mark.parametrize("name", ["a.kfr", "a.f3.toml"])
def test_a_julia_set_is_refused_and_harms_nothing(fatou, name):
    (fatou.folder / name).write_text("kept")
    assert "Julia" in fatou("render", "--julia=0,1", "-o", name, status=2).stderr
    assert (fatou.folder / name).read_text() == "kept"


def test_written_files_suit_their_programs(fatou):
    view = ["--re=-0.15", "--im=0.8", "--zoom=4", "--rotate=25", "--backend=cpu"]
    fatou("render", *view, "--iterations=5000", "-o", "a.kfr")
    lines = (fatou.folder / "a.kfr").read_bytes().decode().split("\r\n")
    fields = dict(line.split(": ") for line in lines[:-1])
    assert (fields["ImagPointsUp"], fields["RotateAngle"]) == ("1", "-25")

    fatou("render", *view, "--iterations=auto", "-o", "a.f3.toml")
    written = tomllib.loads((fatou.folder / "a.f3.toml").read_text())
    limits = [value for key, value in written["bailout"].items() if key != "escape_radius"]
    assert len(limits) == 4 and len(set(limits)) == 1 and limits[0] >= 100
    assert isinstance(written["transform"]["rotate"], float)
    assert written["transform"]["rotate"] == 25
