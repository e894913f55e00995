import base64
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ancut_tcga import InputError, Result
from ancut_tcga.formats.source import local_source
from ancut_tcga.record.folder import read_manifest
from support import FROZEN

pytestmark = pytest.mark.usefixtures("plain_report")
OUT = Path("out")


@pytest.fixture
def new():
    """A result with a table more and a table fewer than the earlier one."""
    record = Result.load(FROZEN / "format-1" / "result").record
    tables = {name: table for name, table in record.tables.items() if name != "modes"}
    tables["extra"] = record.clusters
    manifest = record.manifest.model_copy(update={"tables": list(tables), "key": "new"})
    return Result(replace(record, tables=tables, manifest=manifest))


@pytest.fixture(params=[1, 2], ids=["format 1", "format 2"])
def earlier(request):
    if request.param == 2:
        return Result.load(FROZEN / "format-1" / "result").save(OUT)
    shutil.copytree(FROZEN / "format-1" / "result", OUT)
    put("figures/volcano.png", "drawn")
    put("figures/volcano.pdf", "drawn")
    put("report.html", f'<img src="data:image/png;base64,{base64.b64encode(b"drawn").decode()}">')
    return OUT


def put(name, text="mine"):
    (OUT / name).parent.mkdir(exist_ok=True, parents=True)
    (OUT / name).write_text(text)


def test_replaces_what_the_earlier_result_wrote_and_keeps_the_rest(earlier, new, snapshot):
    # The earlier result has no gap table or figure, though other results do.
    files = ["notes.txt", ".hidden", "gap.tsv", "figures/gap.png", "figures/gap.pdf"]
    files += ["matrices/mine.parquet", "paper/clusters.tsv"]
    for name in files:
        put(name)
    (OUT / "empty").mkdir()
    links = {"to-table": Path("clusters.tsv"), "dangling": Path("absent"), "up": Path("paper")}
    for name, target in links.items():
        (OUT / name).symlink_to(target)
    new.save(OUT, overwrite=True)
    mine = dict.fromkeys(files, b"mine") | links | {"paper": None, "empty": None}
    assert snapshot(OUT) == snapshot(new.save("fresh")) | mine
    assert sorted(path.name for path in Path().iterdir()) == ["fresh", "out"]


def own_file():
    put("extra.tsv")


def own_folder():
    put("extra.tsv/notes")


def dangling_link():
    (OUT / "extra.tsv").symlink_to("absent")


def table_moved_and_linked():
    (OUT / "clusters.tsv").rename("moved")
    (OUT / "clusters.tsv").symlink_to("../moved")


def figures_moved_and_linked():
    (OUT / "figures").rename("moved")
    (OUT / "figures").symlink_to("../moved")


def file_named_figures():
    shutil.rmtree(OUT / "figures")
    put("figures")


@pytest.mark.parametrize(
    "obstruct",
    [
        *(own_file, own_folder, dangling_link),
        *(table_moved_and_linked, figures_moved_and_linked, file_named_figures),
    ],
)
def test_refuses_when_it_needs_a_name_that_the_user_has_taken(earlier, new, snapshot, obstruct):
    obstruct()
    before = snapshot(".")
    with pytest.raises(InputError, match="needs its name"):
        new.save(OUT, overwrite=True)
    assert snapshot(".") == before


def test_refuses_to_replace_its_own_input_under_any_name(earlier, new, snapshot):
    Path("my genes").symlink_to(OUT / "clusters.tsv")
    new.record.manifest.inputs.append(local_source("gene list", "my genes").provenance())
    before = snapshot(".")
    with pytest.raises(InputError, match="this run's gene list file"):
        new.save(OUT, overwrite=True)
    assert snapshot(".") == before


def test_edited_file_is_kept_under_another_name(new, snapshot):
    new.save(OUT)
    for text in ("first", "second"):
        put("clusters.tsv", text)
        new.save(OUT, overwrite=True)
    edits = {"clusters.edited.tsv": b"first", "clusters.edited-2.tsv": b"second"}
    assert snapshot(OUT) == snapshot(new.save("fresh")) | edits


def test_manifest_cannot_claim_a_file_outside_its_folder(new):
    Path("outside").write_text("mine")
    stored = json.loads((new.save(OUT) / "manifest.json").read_text())
    stored["files"] |= {"../outside": "", str(Path("outside").absolute()): ""}
    put("manifest.json", json.dumps(stored))
    new.save(OUT, overwrite=True)
    assert Path("outside").read_text() == "mine"


def test_replaces_only_a_result_and_only_when_asked(earlier, new, snapshot):
    Path("mine").mkdir()
    Path("mine/manifest.json").write_text("{}")
    Path("file").touch()
    before = snapshot(".")
    refused = [("out", False), ("mine", False), ("mine", True), (".", True), ("file", True)]
    for folder, overwrite in [*refused, ("file/below", True)]:
        with pytest.raises(InputError):
            new.save(folder, overwrite)
    assert snapshot(".") == before


def test_empty_folder_and_link_to_a_folder_stay_what_they_are(new):
    OUT.mkdir()
    Path("link").symlink_to(OUT)
    identity = OUT.stat().st_ino
    new.save("link")
    new.save("link", overwrite=True)
    assert Path("link").is_symlink()
    assert OUT.stat().st_ino == identity
    assert read_manifest(OUT).key == "new"


def test_failure_while_writing_changes_nothing(earlier, new, snapshot, monkeypatch):
    def disk_full(*_):
        raise OSError("No space left on device")

    before = snapshot(".")
    monkeypatch.setattr("ancut_tcga.report.saving.write_manifest", disk_full)
    with pytest.raises(OSError, match="No space"):
        new.save(OUT, overwrite=True)
    assert snapshot(".") == before


def test_killed_while_renaming_the_earlier_result_still_opens(earlier, new, snapshot, monkeypatch):
    put("notes.txt")
    before, rename, killed = snapshot(OUT), Path.rename, []

    def copy_what_a_kill_would_leave(source, target):
        killed.append(shutil.copytree(OUT, Path(f"killed-{len(killed)}")))
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copy_what_a_kill_would_leave)
        new.save(OUT, overwrite=True)
    assert not any((copy / "manifest.json").exists() for copy in killed[1:])
    for copy in (killed[0], killed[len(killed) // 2], killed[-1]):
        assert Result.load(copy).manifest["key"] != "new"
        assert snapshot(copy) == before
