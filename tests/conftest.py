import gzip
import os
import shutil
import socket
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import ancut_tcga
from ancut_tcga.sources import demo
from support import Site, small_archive

USERS_SETTINGS = (
    *("PREFECT_", "DASK_", "ANCUT_TCGA_", "XDG_", "MPL", "MATPLOTLIBRC", "NETRC"),
    *("COLUMNS", "LINES", "FORCE_COLOR", "TTY_"),
)


def pytest_configure(config):
    """No test reaches a real site, or sees the user's cache, home folder, proxy or Prefect.

    This runs before the tests are imported, since Prefect and matplotlib read settings on import.
    """
    patch, scratch = pytest.MonkeyPatch(), tempfile.TemporaryDirectory(prefix="ancut-tests-")
    # A port that is held but not listened on refuses every connection, and no one else gets it.
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    for cleanup in (patch.undo, scratch.cleanup, closed.close):
        config.add_cleanup(cleanup)
    for name in set(os.environ) - {"ANCUT_TCGA_TEST_DATA"}:
        if name.startswith(USERS_SETTINGS) or name.lower().endswith("_proxy"):
            patch.delenv(name)
    for site in ("DATAHUB", "GO", "HGNC", "XENA", "MSIGDB"):
        patch.setenv(f"ANCUT_TCGA_{site}_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
    patch.setenv("HOME", scratch.name)
    patch.setenv("ANCUT_TCGA_CACHE", f"{scratch.name}/cache")
    patch.setenv("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
    patch.setenv("DO_NOT_TRACK", "1")
    patch.setenv("no_proxy", "*")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCUT_TCGA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def site(monkeypatch, cold_cache):
    """All four data sites, with simulated stand-ins for SKCM, UVM and CHOL."""
    files = {
        "/go/ontology/go-basic.obo": gzip.decompress((demo.DATA / "go-basic.obo.gz").read_bytes()),
        "/go/annotations/gaf/HUMAN-uniprot.gaf.gz": (demo.DATA / "annotations.gaf.gz").read_bytes(),
        "/hgnc/hgnc_complete_set.txt": gzip.decompress(demo.GENE_NAMES.read_bytes()),
    }
    for seed, study in enumerate(["skcm_tcga", "uvm_tcga", "chol_tcga"]):
        files[f"/datahub/{study}.tar.gz"] = small_archive(study, seed)
    server = Site(files)
    server.point_at(monkeypatch)
    yield server
    server.stop()


@pytest.fixture
def plain_report(monkeypatch):
    """Saves results with a token report, for tests of folders: figures take seconds to draw."""

    def write_report(record, folder, drawing):
        (folder / "figures").mkdir()
        (folder / "figures" / f"k{record.k}.png").write_text("figure")
        (folder / "report.html").write_text(f"<html>{record.manifest.key}</html>")

    monkeypatch.setattr("ancut_tcga.report.page.write_report", write_report)


@pytest.fixture
def snapshot():
    """Everything under a folder: each file's bytes, each link's target, and None for a folder."""

    def content(path):
        if path.is_symlink():
            return path.readlink()
        return path.read_bytes() if path.is_file() else None

    return lambda root: {str(x.relative_to(root)): content(x) for x in Path(root).rglob("*")}


@pytest.fixture(scope="session")
def demo_result():
    return ancut_tcga.analyze("demo")


@pytest.fixture(scope="session")
def demo_folder(demo_result, tmp_path_factory):
    return demo_result.save(tmp_path_factory.mktemp("demo") / "result")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("ANCUT_TCGA_TEST_DATA")
    if not folder or not Path(folder, "mirror").is_dir():
        pytest.skip("needs real data: set ANCUT_TCGA_TEST_DATA (see docs/development.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def mirror_site(real_data):
    root = real_data / "mirror"
    server = Site(
        {f"/{p.relative_to(root)}": p.read_bytes() for p in root.rglob("*") if p.is_file()}
    )
    yield server
    server.stop()


@pytest.fixture
def mirror(mirror_site, monkeypatch):
    mirror_site.point_at(monkeypatch)


@pytest.fixture(scope="session")
def reference(real_data):
    folder = real_data / "reference" / "skcm"
    return {path.stem: pd.read_csv(path, sep="\t", index_col=0) for path in folder.glob("*.tsv")}


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield browser.new_page()
        browser.close()
