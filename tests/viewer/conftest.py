"""The `window` fixture: window("--zoom=2") opens one, with the pointer in it."""
import functools

import pytest

from desktop import Window, any_display


@pytest.fixture(scope="session")
def display():
    with any_display() as name:
        yield name


@pytest.fixture
def window(fatou, display, tmp_path_factory):
    opened = []
    # Shaders are then compiled once for all the tests.
    shaders = tmp_path_factory.getbasetemp() / "shaders"

    def open_window(*args, size="400x200", display=display, **options):
        env = {"DISPLAY": display, "MESA_SHADER_CACHE_DIR": str(shaders)}
        launch = functools.partial(fatou.start, env=env, **options)
        sizing = [f"--size={size}"] if size else []
        opened.append(Window(launch, fatou.env | env, *sizing, *args))
        opened[-1].point(300, 100)
        return opened[-1]

    yield open_window
    for each in opened:
        each.xdotool("keyup", "space", "shift", "ctrl", "mouseup", 1, "mouseup", 3, check=False)
    for each in opened:
        if each.process.poll() is None:
            each.process.terminate()
            each.finish(130)
