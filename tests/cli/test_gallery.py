"""Every preset of the gallery draws a picture with something in it."""
import cmath
from decimal import Decimal
from pathlib import Path

import numpy
import pytest

FOLDER = Path(__file__).resolve().parents[2] / "assets" / "presets"
PRESETS = sorted(path.stem for path in FOLDER.glob("*.toml"))
# The period and multiplier of the cycle that defines each set with a large inside.
FILLED = {"rabbit": (3, 0), "basilica": (2, 0), "san-marco": (1, -1),
          "siegel-disc": (1, cmath.exp(1j * cmath.pi * (5 ** 0.5 - 1)))}


@pytest.mark.parametrize("name", [name for name in PRESETS if name not in ("classic", *FILLED)])
def test_shows_detail(fatou, name):
    fatou("render", f"--preset={name}", "--backend=cpu", "--size=32x18", "-o", "counts.npy")
    counts = numpy.load(fatou.folder / "counts.npy")
    escaped = counts[numpy.isfinite(counts)]
    assert escaped.size > 0.8 * counts.size
    assert escaped.max() - escaped.min() > 10


@pytest.mark.parametrize("name", FILLED)
def test_a_famous_set_has_its_cycle_and_is_framed_whole(fatou, name):
    period, multiplier = FILLED[name]
    c = complex(*map(float, fatou.scene(f"--preset={name}")["julia"].split(",")))
    z = start = multiplier / 2
    for _ in range(period):
        z = z * z + c
    assert abs(z - start) < 1e-14
    fatou("render", f"--preset={name}", "--backend=cpu", "--size=32x18", "-o", "counts.npy")
    inside = ~numpy.isfinite(numpy.load(fatou.folder / "counts.npy"))
    assert inside.sum() == inside[1:-1, 1:-1].sum() > 20


def test_covers_every_formula_and_great_depth(fatou):
    scenes = [fatou.scene(f"--preset={name}") for name in PRESETS]
    assert {scene["formula"] for scene in scenes} == {"mandelbrot", "burning-ship", "tricorn",
                                                      "celtic"}
    assert any(scene["power"] > 2 for scene in scenes)
    assert any(Decimal(scene["zoom"]) > Decimal("1e300") for scene in scenes)
    assert any(scene["julia"] and Decimal(scene["zoom"]) > Decimal("1e100") for scene in scenes)
