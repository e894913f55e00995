import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from ancut_tcga.store.update import is_empty, settle, updating
from ancut_tcga.store.whole import whole

BEFORE = {"a": b"old", "gone": b"old", "edited": b"mine", "notes": b"mine", "sub": None}
AFTER = {
    **{"a": b"new", "edited": b"new", "kept": b"mine", "notes": b"mine"},
    **{"sub": None, "sub/b": b"new"},
}
RENAMES = 6


def test_file_or_folder_appears_only_if_all_goes_well(snapshot):
    Path("file").write_text("old")
    with suppress(KeyboardInterrupt), whole(Path("file")) as file, whole(Path("dir")) as folder:
        file.write_text("half")
        (folder / "inner").mkdir(parents=True)
        raise KeyboardInterrupt
    assert snapshot(".") == {"file": b"old"}
    with whole(Path("file")) as file:
        file.write_text("new")
    assert snapshot(".") == {"file": b"new"}


@pytest.fixture
def folder():
    Path("out/sub").mkdir(parents=True)
    for name, content in BEFORE.items():
        if content:
            Path("out", name).write_bytes(content)
    return Path("out")


def change(folder):
    with updating(folder) as update:
        (update.draft / "sub").mkdir()
        for name in ("a", "edited", "sub/b"):
            (update.draft / name).write_text("new")
        update.commit(delete=["a", "gone"], rename={"edited": "kept"}, add=["a", "edited", "sub/b"])


def after_each_rename(monkeypatch, action):
    rename, done = Path.rename, []

    def watched(source, target):
        rename(source, target)
        done.append(target)
        action(len(done))

    monkeypatch.setattr(Path, "rename", watched)
    return done


def test_update(folder, snapshot, monkeypatch):
    done = after_each_rename(monkeypatch, lambda count: None)
    change(folder)
    assert snapshot(folder) == AFTER
    assert len(done) == RENAMES


@pytest.mark.parametrize("step", range(1, RENAMES + 1))
def test_interrupted_update_is_undone_even_from_a_kill_at_any_point(
    folder, snapshot, monkeypatch, step
):
    def copy_and_interrupt(count):
        shutil.copytree(folder, f"killed-{count}")  # what a kill would leave, also while undoing
        if count == step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        after_each_rename(patch, copy_and_interrupt)
        change(folder)
    assert snapshot(folder) == BEFORE
    killed = list(Path().glob("killed-*"))
    assert len(killed) == 2 * step
    for copy in killed:
        settle(copy)
        assert snapshot(copy) == BEFORE


def test_next_update_clears_the_draft_of_a_killed_one(snapshot):
    Path("out").mkdir()
    with updating(Path("out")) as update:
        (update.draft / "half").touch()
        killed = shutil.copytree("out", Path("killed"))
    assert is_empty(killed)
    with updating(killed) as update:
        assert not list(update.draft.iterdir())
    assert snapshot(killed) == {}


def test_journal_reaches_nothing_outside_its_folder(folder):
    Path("outside").write_text("mine")
    (folder / ".ancut-tcga.partial").mkdir()
    renames = [["x", "../outside"], ["y", str(Path("outside").absolute())]]
    (folder / ".ancut-tcga.partial/renames.json").write_text(json.dumps(renames))
    settle(folder)
    assert Path("outside").read_text() == "mine"
