"""A formula as users give it: in options and in scene files."""
import re
from pathlib import Path

import pytest

BODY = 'z = pixel: ; "quoted" \\ remark\n\tz = fn1(z)*p2 + pixel\n|z| < 64'


def test_a_saved_scene_holds_the_text_and_every_digit(fatou):
    digits = "0." + "123456789" * 30
    options = [f"--formula={BODY}", f"--p2={digits}-2i", "--fn1=CoSh", "--plane=inverted"]
    (fatou.folder / "saved.toml").write_text(fatou("show", *options).stdout)
    scene = fatou.scene("saved.toml")
    assert scene == fatou.scene(*options)
    assert (scene["formula"], scene["p2"], scene["fn1"], scene["plane"], scene["julia"]) == (
        BODY, f"{digits},-2", "cosh", "1/pixel", "")


def test_line_ends_and_old_encodings_do_not_matter(fatou):
    for end in "\r\n", "\r":
        assert fatou.scene("--formula=" + BODY.replace("\n", end))["formula"] == BODY
    assert fatou.scene("--formula=z^2+c ; caf\udce9")["formula"] == "z^2+c ; caf\\xe9"


@pytest.mark.parametrize("options, power", [
    ("--formula=newton", 3), ("--formula=newton --power=2", 2), ("--power=3.0", 3),
    ("--power=12", 12), ("--power=-2.5", "-2.5"), ("--formula=celtic --power=3", 3),
])
def test_powers(fatou, options, power):
    assert fatou.scene(*options.split())["power"] == power


@pytest.mark.parametrize("option, cause", [
    ("--formula=z^2+*c", "--formula: column 5: expected a number"),
    ("--formula=c+1", "must depend on z"),
    ("--formula=z=0:\nz=rand", "line 2, column 3: random numbers"),
    ("--start=z", "--start: column 1: expected c,"),
    ("--start=1/0", "--start: it is not within"),
    ("--plane=2", "must depend on pixel"),
    ("--converge=-1", "--converge"),
    ("--fn2=gamma", "is not one of sin, cos"),
])
def test_a_mistake_is_named(fatou, option, cause):
    assert cause in fatou("show", option, status=2).stderr


def test_the_manual_lists_every_name_and_function(fatou):
    manual = (Path(__file__).parents[2] / "docs/formulas.md").read_text()
    words = {word for code in re.findall("`([^`]+)`", manual) for word in code.split()}
    for option in "--formula=unknown", "--fn1=unknown":
        names = fatou("show", option, status=2).stderr.split("one of ")[1].strip().split(", ")
        assert len(names) > 20 and set(names) <= words
