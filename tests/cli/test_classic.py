"""The classic preset, against the textbook's own loop."""
import numpy as np
from PIL import Image


def textbook_inside():
    steps = 1.5 * (np.arange(1000) - 500) / 500
    z = (steps[None, :] + 1j * steps[::-1, None]).ravel()
    left = np.arange(z.size)
    for _ in range(200):
        z = z * z + (-0.8 + 0.156j)
        stays = z.real**2 + z.imag**2 <= 1000
        z, left = z[stays], left[stays]
    return np.isin(np.arange(1000 * 1000), left).reshape(1000, 1000)


def test_classic_is_the_textbook_picture(fatou, tmp_path):
    fatou("render", "--preset=classic", "--precision=double", "-o", "a.png")
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"))
    assert not pixels[..., 1:].any() and np.isin(pixels[..., 0], (0, 255)).all()
    inside = textbook_inside()
    assert ((pixels[..., 0] == 255) != inside).sum() <= inside.sum() / 1000
