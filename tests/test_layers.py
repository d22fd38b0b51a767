"""Each folder includes only from the folders beneath it."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
USES = {
    "base": [],
    "kernel": [],
    "scene": ["base", "kernel"],
    "orbit": ["scene"],
    "backend": ["base", "kernel"],
    "cuda": ["backend"],
    "engine": ["orbit", "backend"],
    "formats": ["scene"],
    "export": ["engine", "formats"],
    "viewer": ["export"],
    "cli": ["viewer"],
}


def beneath(layer):
    return {layer}.union(*map(beneath, USES[layer]))


def test_dependencies_run_one_way():
    wrong = [f"{path.relative_to(ROOT)} includes from {used}"
             for folder in [*(ROOT / "src").iterdir(), ROOT / "cuda"]
             for path in folder.rglob("*.*")
             for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)
             if used in USES and used not in beneath(folder.name)]
    assert wrong == []
