"""Files that release 1.0 wrote. Every later release must open them whole: never remake them."""
import tomllib
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("name", [
    "scene.toml", "picture.png", "picture.exr", "fatou/bookmarks/Ship's wake.toml",
])
def test_every_setting_comes_back(fatou, name):
    saved = tomllib.loads((FIXTURES / "scene.toml").read_text())
    del saved["format"]
    opened = fatou.scene(FIXTURES / name)
    assert {key: opened[key] for key in saved} == saved
