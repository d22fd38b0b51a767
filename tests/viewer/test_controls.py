"""Drives each control of the real window, and checks the scene that results."""
import re
import shutil
import subprocess
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from pytest import approx

from desktop import own_display, running

ROOT = Path(__file__).resolve().parents[2]
QUICK = ("--iterations=200", "--samples=2")
PLANE = ("--re=-0.5", "--im=0", "--zoom=2", *QUICK)
needs_xclip = pytest.mark.skipif(not shutil.which("xclip"), reason="needs xclip")


def zoom(scene):
    return float(scene["zoom"])


def point(scene, x, y):
    """The exact point that a pixel of an unrotated view shows."""
    width, height = map(int, scene["size"].split("x"))
    step = 4 / (Fraction(scene["zoom"]) * height)
    return (Fraction(scene["re"]) + step * (x + Fraction(1 - width, 2)),
            Fraction(scene["im"]) - step * (y + Fraction(1 - height, 2)))


def centred(re_part, im_part):
    return lambda scene: (float(scene["re"]), float(scene["im"])) == approx((re_part, im_part))


def differs(before, after):
    return ImageChops.difference(before, after).getbbox()


@pytest.mark.parametrize("limit, at_home", [(200, 200), (500000, "auto")])
def test_reset_leaves_behind_only_a_limit_meant_for_the_depths(window, limit, at_home):
    view = window("--re=3", "--im=0", "--zoom=9", "--samples=2", f"--iterations={limit}")
    view.key("r")
    assert view.scene(lambda scene: zoom(scene) < 2)["iterations"] == at_home
    view.key("ctrl+z")
    assert view.scene(lambda scene: zoom(scene) == 9)["iterations"] == limit


def test_keys_pan_zoom_reset_undo_and_redo(window):
    view = window(*PLANE)
    assert re.match(r"fatou - zoom 2 - (cpu|cuda) - [\d.]+ ms", view.title())
    view.key("Right", "Up", "Up")
    view.scene(centred(-0.25, 0.5))
    view.key("Left", "Down")
    view.scene(centred(-0.5, 0.25))
    view.key("plus", "equal", "KP_Add", "KP_Add")
    view.scene(lambda scene: zoom(scene) == approx(8))
    view.key("minus", "KP_Subtract")
    left = view.scene(lambda scene: zoom(scene) == approx(4))
    view.key("r")
    home = view.scene(lambda scene: zoom(scene) < 2)
    view.key("ctrl+z")
    view.scene(lambda scene: scene == left)
    view.key("ctrl+shift+z")
    view.scene(lambda scene: scene == home)
    view.key("ctrl+z", "ctrl+y", "f")
    view.scene(lambda scene: scene["formula"] == "burning-ship")
    view.key("ctrl+z")
    view.scene(lambda scene: scene == home)
    view.quit()


def test_the_pointer_zooms_drags_and_rotates(window):
    view = window(*PLANE)
    view.key("Tab")
    start = view.scene(lambda scene: scene["size"] == "400x200")
    view.point(330, 40)
    view.xdotool("click", "--repeat", 2, "--delay", 1, 4)
    zoomed = view.scene(lambda scene: zoom(scene) == approx(4))
    assert point(zoomed, 330, 40) == approx(point(start, 330, 40))

    view.xdotool("mousedown", 1)
    view.point(290, 90)
    view.scene(lambda scene: point(scene, 290, 90) == approx(point(start, 330, 40)))
    view.rest()
    view.xdotool("mouseup", 1)

    view.point(300, 100)
    view.xdotool("keydown", "ctrl", "mousedown", 1)
    view.point(200, 20)
    view.xdotool("mouseup", 1, "keyup", "ctrl")
    view.scene(lambda scene: scene["rotate"] == approx(-90, abs=1))


@pytest.mark.parametrize("hold, release", [(("mousedown", 3), ("mouseup", 3)),
                                           (("keydown", "space"), ("keyup", "space"))])
def test_holding_flies_towards_the_pointer_and_with_shift_away(window, hold, release):
    view = window(*PLANE)
    start = view.scene(lambda scene: scene["size"] == "400x200")
    view.xdotool(*hold)
    view.until(lambda: float(view.title().split()[3]) > 4)
    view.xdotool(*release)
    view.rest()
    deep = view.scene(lambda scene: zoom(scene) > 4)
    assert point(deep, 300, 100) == approx(point(start, 300, 100))
    view.xdotool("keydown", "shift", *hold)
    view.until(lambda: float(view.title().split()[3]) < 2)
    view.xdotool(*release, "keyup", "shift")
    view.scene(lambda scene: zoom(scene) < 2)


def test_j_opens_the_julia_set_of_exactly_that_point_and_returns(window):
    view = window("--re=0", "--im=1", "--zoom=1e100", "--iterations=600", "--samples=2")
    start = view.scene(lambda scene: scene["size"] == "400x200")
    view.point(333, 57)
    view.key("j")
    julia = view.scene(lambda scene: scene["julia"])
    for got, want in zip(julia["julia"].split(","), point(start, 333, 57)):
        assert abs(Fraction(got) - want) < Fraction("1e-105")
    view.key("j")
    view.scene(lambda scene: scene == start)


def test_the_inset_follows_pins_and_swaps(window):
    view = window(*PLANE, size="800x450")
    start = view.scene(lambda scene: scene["size"] == "800x450")
    corner = (620, 20, 780, 130)
    view.point(400, 400)
    view.rest()
    before = view.screenshot().crop(corner)
    view.click(450, 120)
    view.until(lambda: differs(before, view.screenshot().crop(corner)))
    view.point(560, 100)
    view.click(700, 70)
    julia = view.scene(lambda scene: scene["julia"])
    assert [float(part) for part in julia["julia"].split(",")] == approx(
        point(start, 450, 120), abs=1e-6)
    view.click(700, 70)
    view.scene(lambda scene: scene == start)


def test_m_finds_a_minibrot_or_stops_part_way(window):
    view = window("--re=-1.94", "--im=0", "--zoom=10", *QUICK)
    view.key("Tab")
    view.point(200, 100)
    start = view.scene(lambda scene: scene["size"] == "400x200")
    depths = []
    for count, key in enumerate(("shift+m", "ctrl+m", "m"), 1):
        view.key(key)
        view.until(lambda: view.said().count("period 4;") == count)
        view.rest()
        depths.append(zoom(view.scene(lambda scene: float(scene["re"]) == approx(-1.9407998065))))
        view.key("ctrl+z")
        view.scene(lambda scene: scene == start)
    assert 10 < depths[0] < depths[1] < depths[2]


def test_the_autopilot_flies_until_any_input(window):
    view = window(*PLANE)
    view.key("a")
    view.until(lambda: float(view.title().split()[3]) > 4)
    view.key("x")
    view.rest()
    view.scene(lambda scene: zoom(scene) > 4)


def test_u_undoes_a_skew(window):
    view = window(*PLANE, "--stretch=3")
    view.key("u")
    view.scene(lambda scene: scene["stretch"] == 1)


def test_colour_keys(window):
    view = window(*PLANE)
    palette = view.scene()["palette"]
    view.key("p")
    view.scene(lambda scene: scene["palette"] != palette)
    view.key("shift+p", "c")
    view.scene(lambda scene: scene["palette"] == palette)
    view.until(lambda: view.title().endswith("drawing"))
    view.key("c")
    view.scene(lambda scene: scene["palette-shift"] > 0)


def test_overlays_come_and_go_and_s_saves_what_is_on_screen(window, fatou):
    view = window(*PLANE, size="640x360")
    view.key("Tab")
    view.rest()
    view.key("s", "s")
    view.until(lambda: view.said().count("saved ") == 2)
    first, second = fatou.folder.glob("fatou-*.png")
    assert fatou.scene(first) == fatou.scene(second) == view.scene()
    picture = Image.open(first).convert("RGB")
    assert picture.size == (640, 360)

    def is_bare(box=(0, 0, 640, 240)):  # messages lie below
        return not differs(picture.crop(box), view.screenshot().crop(box))

    for show, hide in (("o", "o"), ("F1", "Escape"), ("ctrl+o", "Escape"), ("Tab", "Tab")):
        view.until(is_bare)
        view.key(show)
        view.until(lambda: not is_bare())
        view.key(hide)
    view.key("Tab")
    view.until(lambda: not is_bare((500, 0, 640, 100)))
    view.key("i")
    view.until(lambda: is_bare((500, 0, 640, 100)))


@needs_xclip
def test_copy_and_paste(window):
    view = window(*PLANE)

    def clipboard():
        return subprocess.run(["xclip", "-o", "-selection", "clipboard"], env=view.env, text=True,
                              capture_output=True).stdout

    def paste(text):
        subprocess.run(["xclip", "-selection", "clipboard"], env=view.env, input=text, text=True,
                       check=True, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        view.until(lambda: clipboard() == text)
        view.key("ctrl+v")

    start = view.scene(lambda scene: scene["size"] == "400x200")
    view.key("ctrl+c")
    copied = view.until(clipboard)
    assert tomllib.loads(copied) == start
    long = "-1." + "7" * 3000
    paste(f"Re: {long}\nIm: 0\nZoom: 1E3\nIterations: 100\n")
    view.scene(lambda scene: scene["re"] == long)
    paste("GIMP Palette\n255 0 0 red\n0 0 255 blue\n")
    view.scene(lambda scene: scene["re"] == long and "#ff0000" in scene["palette"])
    paste("a shopping list")
    view.hear("the pasted text")
    paste(copied)
    view.scene(lambda scene: scene == start)


def test_any_size_is_safe(window):
    view = window("--re=0", "--im=1", "--zoom=1e30", *QUICK)
    for width, height in ((1, 1), (333, 1), (3, 517), (911, 477), (37, 23)):
        view.resize(width, height)
        view.scene(lambda scene: scene["size"] == f"{width}x{height}")
    view.xdotool("windowunmap", "--sync", view.id, "windowsize", view.id, 90, 70,
                 "windowmap", "--sync", view.id)
    view.scene(lambda scene: scene["size"] == "90x70")
    view.rest()


@pytest.mark.skipif(not shutil.which("openbox"), reason="needs a window manager")
def test_default_size_full_screen_and_minimising(window, fatou):
    with own_display() as display:
        env = fatou.env | {"DISPLAY": display}
        with running("openbox", "--startup", "echo ready", env=env,
                     stdout=subprocess.PIPE) as manager:
            manager.stdout.readline()
            view = window(*PLANE, size=None, display=display)
            view.scene(lambda scene: scene["size"] == "1088x680")
            view.key("F11")
            view.scene(lambda scene: scene["size"] == "1280x800")
            view.key("F11")
            view.scene(lambda scene: scene["size"] == "1088x680")
            view.key("plus")
            view.xdotool("windowminimize", "--sync", view.id, "windowactivate", "--sync", view.id)
            view.scene(lambda scene: zoom(scene) == approx(2 ** 1.5))
            view.quit()


def test_a_long_orbit_holds_up_neither_panning_nor_quitting(window):
    view = window("--re=-0.75", "--im=1e-9", "--zoom=1e3000", "--iterations=2e7")
    start = view.scene()
    view.key("Right")
    view.scene(lambda scene: scene["re"] != start["re"])
    assert view.title().endswith("drawing")
    view.key("m", "Escape", "m")
    view.quit()


def test_the_manual_lists_the_controls_as_they_are_bound():
    bound = re.findall(r'\{"\w+", "([^"]+)", "([^"]+)"',
                       (ROOT / "src/viewer/control/controls.c").read_text())
    manual = (ROOT / "docs/window.md").read_text()
    assert len(bound) > 20
    assert [row for row in bound if f"| {row[0]} | {row[1]} |" not in manual] == []
