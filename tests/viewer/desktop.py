"""A display, and a fatou window on it that is driven with xdotool.

FATOU_TEST_DISPLAY names a display to use instead of a new Xvfb. FATOU_TEST_OPTIONS holds further
options for every window, such as "--backend=cuda".
"""
import contextlib
import os
import shlex
import struct
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

from PIL import Image

PATIENCE = 120  # seconds; only a failing test waits this long
MENU_COLOUR = (0x20, 0x23, 0x2E)


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def own_display(*options):
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp",
                 "-noreset", *options, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()


def any_display():
    name = os.environ.get("FATOU_TEST_DISPLAY")
    return contextlib.nullcontext(name) if name else own_display()


class Window:
    """`launch` takes arguments and Popen's options, and starts fatou in the environment `env`."""

    def __init__(self, launch, env, *args):
        self.env = env
        self.data = Path(env["XDG_DATA_HOME"]) / "fatou"
        self.log = tempfile.NamedTemporaryFile("ab")
        extra = shlex.split(os.environ.get("FATOU_TEST_OPTIONS", ""))
        self.process = launch(*args, *extra, stdout=subprocess.DEVNULL, stderr=self.log)
        self.id = self.until(lambda: self.xdotool(
            "search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", "^fatou - ",
            check=False)).split()[0]
        self.xdotool("windowfocus", self.id, check=False)

    def xdotool(self, *args, check=True):
        return subprocess.run(["xdotool", *map(str, args)], env=self.env, check=check, text=True,
                              capture_output=True, timeout=PATIENCE).stdout.strip()

    def until(self, condition):
        """The first true value of `condition`."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert self.process.poll() is None, self.said()
            assert time.monotonic() < deadline, f"{self.saved_scene()}\n{self.said()}"
            time.sleep(0.02)
        return value

    def said(self):
        return Path(self.log.name).read_text(errors="replace")

    def hear(self, words):
        self.until(lambda: words in self.said())

    def saved_scene(self):
        """The scene as kept for --resume, which follows the window's; None before the first."""
        path = self.data / "last-view.toml"
        return tomllib.loads(path.read_text()) if path.exists() else None

    def scene(self, condition=bool):
        """Waits for a scene that meets the condition."""
        return self.until(lambda: (scene := self.saved_scene()) and condition(scene) and scene)

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def rest(self):
        self.until(lambda: not self.title().endswith("drawing"))

    def key(self, *keys):
        self.xdotool("key", *keys)

    def point(self, x, y):
        self.xdotool("mousemove", "--window", self.id, x, y)

    def click(self, x, y):
        self.xdotool("mousemove", "--window", self.id, x, y, "click", 1)

    def enter(self, x, y, text):
        """Replaces the text of the field there."""
        self.click(x, y)
        self.xdotool("type", "--delay", 1, "--", text)
        self.key("Return")

    def resize(self, width, height):
        self.xdotool("windowsize", self.id, width, height)

    def screenshot(self):
        dump = subprocess.run(["xwd", "-silent", "-id", self.id], env=self.env, check=True,
                              capture_output=True).stdout
        header = struct.unpack(">25I", dump[:100])
        start, size, row_bytes = header[0] + 12 * header[19], header[4:6], header[12]
        layout = "BGRX" if row_bytes >= 4 * size[0] else "BGR"
        return Image.frombytes("RGB", size, dump[start:], "raw", layout, row_bytes)

    def see_menu(self, x, y):
        self.until(lambda: self.screenshot().getpixel((x, y)) == MENU_COLOUR)

    def finish(self, status=0):
        assert self.process.wait(PATIENCE) == status, self.said()
        assert "Sanitizer" not in self.said() and "runtime error:" not in self.said(), self.said()

    def quit(self):
        self.key("ctrl+q")
        self.finish()

    def kill(self):
        self.process.kill()
        self.process.wait()
