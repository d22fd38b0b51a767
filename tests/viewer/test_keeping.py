"""Bookmarks, the last view, and what happens when things go wrong."""
import resource
import signal
import tomllib
from pathlib import Path

import pytest
from pytest import approx

from desktop import Wayland
from soak import soak

QUICK = ("--iterations=200", "--samples=2")


def bookmarks(view):
    return sorted((view.data / "bookmarks").glob("*.toml"))


def test_resume_returns_to_the_last_view_after_a_kill(window):
    view = window("--resume", "--re=-1.25", "--zoom=4", *QUICK)
    view.hear("no last view")
    view.key("plus", "plus")
    last = view.scene(lambda scene: float(scene["zoom"]) == approx(8))
    view.kill()
    view = window("--resume", "--rotate=30")
    view.scene(lambda scene: scene == last | {"rotate": 30})
    view.process.send_signal(signal.SIGINT)
    view.finish(130)


def test_a_hangup_saves_the_view_and_stops(window):
    view = window("--zoom=4", *QUICK)
    view.scene(lambda scene: float(scene["zoom"]) == 4)
    view.key("plus", "plus")
    view.until(lambda: float(view.title().split()[3]) == approx(8))
    view.process.send_signal(signal.SIGHUP)
    view.finish(130)
    assert float(tomllib.loads((view.data / "last-view.toml").read_text())["zoom"]) == approx(8)


def test_a_damaged_last_view_still_gives_a_window(window, fatou):
    folder = Path(fatou.env["XDG_DATA_HOME"]) / "fatou"
    folder.mkdir(parents=True)
    (folder / "last-view.toml").write_text('re = "0.')
    window("--resume").hear("cannot resume")
    assert "--resume" in fatou("--resume", "--preset=classic", status=2).stderr


def test_two_windows_keep_each_others_bookmarks(window, fatou):
    first = window("--zoom=2", *QUICK)
    second = window("--zoom=3", *QUICK)
    for count, view in enumerate((first, second, first, second), 1):
        view.desktop.focus(view.id)
        view.key("b")
        view.until(lambda: len(bookmarks(view)) == count)
    first.kill()
    second.quit()
    assert sorted(fatou.scene(path)["zoom"] for path in bookmarks(first)) == ["2", "2", "3", "3"]


def test_a_damaged_bookmark_hides_no_other(window, fatou):
    view = window("--zoom=5", "--inside-colour=#00ff00", *QUICK, size=(720, 560))
    view.key("b")
    view.until(lambda: bookmarks(view))
    damaged = view.data / "bookmarks" / "damaged.toml"
    damaged.write_bytes(b"zoom = \xff")
    view.key("r", "g")
    view.scene(lambda scene: scene["zoom"] != "5")
    view.until(lambda: view.screenshot().getpixel((230, 200))[1] > 200)  # its thumbnail
    view.click(230, 200)
    view.scene(lambda scene: scene["zoom"] == "5")

    view.click(148, 167)
    view.see_menu(150, 285)
    view.click(90, 277)
    view.until(lambda: not damaged.exists())
    assert len(bookmarks(view)) == 1


def test_a_bookmark_is_renamed_but_never_over_another(window):
    view = window("--zoom=5", "--inside-colour=#00ff00", *QUICK, size=(720, 560))
    view.key("b")
    saved = view.until(lambda: bookmarks(view))[0].read_text()
    other = view.data / "bookmarks" / "other.toml"
    other.write_text("format = 1\n")
    view.key("g")
    view.until(lambda: view.screenshot().getpixel((230, 200))[1] > 200)

    def rename(name):
        field = (178, 270, 200, 286)  # coloured once its text is selected
        view.click(266, 167)
        view.until(lambda: any(r > b + 20 for r, _, b in view.screenshot().crop(field).getdata()))
        view.xdotool("type", "--delay", 1, name)
        view.key("Return")

    rename("other")
    view.hear('already a bookmark called "other"')
    rename("..")
    view.hear("needs a name")
    rename("../jam")
    view.until(lambda: [path.stem for path in bookmarks(view)] == ["-jam", "other"])
    assert [path.read_text() for path in bookmarks(view)] == [saved, "format = 1\n"]


def test_a_full_disk_damages_nothing(window, fatou, desktop):
    if isinstance(desktop, Wayland):
        pytest.skip("the limit that stands for a full disk also stops Wayland's shared memory")
    view = window("--zoom=2", *QUICK)
    view.key("b")
    view.until(lambda: bookmarks(view))
    view.quit()
    before = {path: path.read_bytes() for path in view.data.rglob("*.toml")}

    view = window("--resume", f"--re=0.{'3' * 5000}", size=(400, 200),
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    view.hear("not saved for --resume")
    view.key("b", "s")
    view.hear("bookmarks")
    view.hear(".png")
    view.quit()
    assert view.said().count("not saved for --resume") == 1
    assert {path: path.read_bytes() for path in view.data.rglob("*") if path.is_file()} == before
    assert not list(fatou.folder.iterdir())


def test_random_input_does_no_harm(window):
    view = window(*QUICK, size=(500, 400))
    for _, _ in zip(range(60), soak(view, seed=1)):
        assert view.process.poll() is None, view.said()
    view.process.terminate()
    view.finish(130)
