import asyncio
import re
import shutil
from pathlib import Path

import httpx
import pytest

from ancut_tcga_flows.results_site import results_site
from support import FROZEN


def get(path, password=None, **options):
    async def ask():
        transport = httpx.ASGITransport(results_site(Path("results").absolute(), password))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return await client.get(path, follow_redirects=True, **options)

    return asyncio.run(ask())


def links(path):
    page = get(path)
    return [
        page.url.join(x).raw_path.decode() for x in re.findall(r'<a href="(\./.*?)"', page.text)
    ]


@pytest.fixture
def stored():
    return next(FROZEN.glob("format-1/**/manifest.json")).parent


def test_front_page_before_the_first_result():
    assert "no result yet" in get("/results").text


def test_front_page_puts_the_latest_first_and_every_link_opens(stored):
    for name, year in (("a/old", 2001), ("b #1 <b>/new", 2003), ("c", 2002), ("a/.draft", 2009)):
        manifest = Path(shutil.copytree(stored, f"results/{name}"), "manifest.json")
        text = re.sub(r'"created": "\d{4}', f'"created": "{year}', manifest.read_text())
        manifest.write_text(text)
        manifest.with_name("report.html").write_text(str(year))
    Path("results/b #1 <b>/index.html").write_text("a batch")
    Path("results/broken").mkdir()
    Path("results/broken/manifest.json").write_text("{")

    pages = [get(link).text for link in links("/results/") if link.endswith(".html")]
    assert pages == ["2003", "2002", "2001", "a batch"]
    assert "#1 <b>" not in get("/results/").text
    assert all(get(link).is_success for link in links("/results/"))
    assert "/results/c/clusters.tsv" in links("/results/c")
    table = get("/results/c/clusters.tsv")
    assert table.content == (stored / "clusters.tsv").read_bytes()
    assert table.headers["content-disposition"].startswith("attachment")


def test_nothing_outside_the_folder_or_hidden_is_served_or_listed(stored):
    Path("results/inside").mkdir(parents=True)
    secret = Path(shutil.copytree(stored, "results-private")).absolute()
    Path("results/folder").symlink_to(secret)
    Path("results/inside/manifest.json").symlink_to(secret / "manifest.json")
    Path("results/loop").symlink_to("loop")
    Path("results/.hidden").write_text("mine")
    for name in (
        *("folder/", "folder/manifest.json", "inside/manifest.json", "loop", ".hidden", "%00"),
        *("%2e%2e/results-private/manifest.json", "..%2fresults-private%2fmanifest.json"),
        *(f"{secret}/manifest.json", "x" * 5000),
    ):
        assert get(f"/results/{name}").status_code == 404, name
    assert links("/results/") == links("/results/inside/") == []


@pytest.mark.parametrize(
    ("auth", "status"), [(None, 401), (("user", "wrong"), 401), (("user", "sécret"), 200)]
)
def test_password(auth, status):
    answer = get("/results/", "user:sécret", auth=auth)
    assert answer.status_code == status
    assert ("www-authenticate" in answer.headers) == (status == 401)
