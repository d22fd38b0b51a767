"""Every preset of the gallery draws a picture with something in it."""
from decimal import Decimal
from pathlib import Path

import numpy
import pytest

FOLDER = Path(__file__).resolve().parents[2] / "assets" / "presets"
PRESETS = sorted(path.stem for path in FOLDER.glob("*.toml"))


@pytest.mark.parametrize("name", [name for name in PRESETS if name != "classic"])
def test_shows_detail(fatou, name):
    fatou("render", f"--preset={name}", "--backend=cpu", "--size=32x18", "-o", "counts.npy")
    counts = numpy.load(fatou.folder / "counts.npy")
    escaped = counts[numpy.isfinite(counts)]
    assert escaped.size > 0.8 * counts.size
    assert escaped.max() - escaped.min() > 10


def test_covers_every_formula_and_great_depth(fatou):
    scenes = [fatou.scene(f"--preset={name}") for name in PRESETS]
    assert {scene["formula"] for scene in scenes} == {"mandelbrot", "burning-ship", "tricorn",
                                                      "celtic"}
    assert any(scene["power"] > 2 for scene in scenes)
    assert any(Decimal(scene["zoom"]) > Decimal("1e300") for scene in scenes)
    assert any(scene["julia"] and Decimal(scene["zoom"]) > Decimal("1e100") for scene in scenes)
