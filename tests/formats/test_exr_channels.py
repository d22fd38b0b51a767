"""Decodes an EXR without OpenEXR, and compares its channels with the other outputs."""
import io
import struct
import zlib

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 45, 37
VIEW = ["--re=-0.5", "--im=0.3", "--zoom=1.5", f"--size={WIDTH}x{HEIGHT}", "--backend=cpu"]


def read_name(stream):
    return b"".join(iter(lambda: stream.read(1), b"\0")).decode()


def inflate(data):
    """Undoes ZIP compression, with its differences and its split of odd from even bytes."""
    steps = np.frombuffer(zlib.decompress(data), np.uint8)
    halves = np.cumsum(steps + np.uint8(128), dtype=np.uint8) + np.uint8(128)
    return halves.reshape(2, -1).T.tobytes()


def read_exr(path):
    stream = io.BytesIO(path.read_bytes()[8:])
    header = {}
    while name := read_name(stream):
        read_name(stream)
        header[name] = stream.read(struct.unpack("<i", stream.read(4))[0])
    listing = io.BytesIO(header["channels"])
    row = np.dtype([(name, ("<u4", "<f2", "<f4")[listing.read(16)[0]], WIDTH)
                    for name in iter(lambda: read_name(listing), "")])
    stream.read(8 * len(range(0, HEIGHT, 16)))
    pixels = b""
    for top in range(0, HEIGHT, 16):
        y, size = struct.unpack("<ii", stream.read(8))
        assert y == top
        data = stream.read(size)
        pixels += data if size == min(16, HEIGHT - top) * row.itemsize else inflate(data)
    return header, np.frombuffer(pixels, row)


def test_channels(fatou):
    view = [*VIEW, "--iterations=200"]
    for name in ("a.exr", "a.npy", "a.png"):
        fatou("render", *view, "-o", name)
    assert fatou.scene("a.exr") == fatou.scene("a.png") == fatou.scene(*view[:-2], view[-1])
    header, pixels = read_exr(fatou.folder / "a.exr")
    assert header["Iterations"] + header["IterationsBias"] == struct.pack("<ii", 200, 1024)

    counts = np.load(fatou.folder / "a.npy")
    inside = np.isinf(counts)
    assert inside.any() and np.array_equal(pixels["N"] == 0xFFFFFFFF, inside)
    assert not any(pixels[name][inside].any() for name in ("NF", "T", "DEX", "DEY"))
    smooth = pixels["N"] + pixels["NF"] - 1024
    assert abs(smooth - counts)[counts < 20].max() < 0.02

    # Counts fall away from the set, and the file's y runs down.
    down, across = np.gradient(np.minimum(counts, 1e3))
    far = counts < 8
    assert ((pixels["DEX"] * across)[far] < 0).mean() > 0.9
    assert ((pixels["DEY"] * down)[far] < 0).mean() > 0.9

    light = np.dstack([pixels[name] for name in "RGB"]).astype(float).clip(0, 1)
    srgb = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    assert abs(255 * srgb - np.asarray(Image.open(fatou.folder / "a.png"))).max() < 2


def test_a_high_limit_splits_the_count(fatou):
    fatou("render", *VIEW, "--re=3", "--zoom=8", "--iterations=1e10", "-o", "a.exr")
    header, pixels = read_exr(fatou.folder / "a.exr")
    assert header["Iterations"] == b"10000000000" and "N" not in pixels.dtype.names
    assert not pixels["N1"].any() and abs(pixels["N0"] - 1027.0).max() < 3
