import threading
import time
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from urllib3.util import Retry

from ancut_tcga import InputError, SourceUnavailable, limits
from ancut_tcga.errors import ExpectedError
from ancut_tcga.sources import transfer
from ancut_tcga.sources.download import fetch
from ancut_tcga.sources.sites import Sites
from ancut_tcga.sources.transfer import Remote
from support import small_archive

PATH = "/datahub/skcm_tcga.tar.gz"
ARCHIVE = small_archive()
FAULTS = {
    "503": lambda request: request.reply(503),
    "broken body": lambda request: request.reply(
        200, ARCHIVE[:999], {"Content-Length": len(ARCHIVE)}
    ),
    "cut without a length": lambda request: request.reply(
        200, ARCHIVE[:-4], {"Content-Length": None}
    ),
    "dropped": lambda request: request.connection.close(),
}


@pytest.fixture(autouse=True)
def quick_retries_and_no_timeouts(monkeypatch):
    monkeypatch.setattr(transfer, "RETRY", Retry(total=2))
    monkeypatch.setattr(transfer, "TIMEOUT", None)
    monkeypatch.setattr(transfer, "QUICK_TIMEOUT", None)


def study(**options):
    return Sites.from_environment(**options).study("SKCM", "firehose")


@pytest.mark.parametrize("fault", FAULTS)
def test_passing_fault_is_retried(site, fault):
    site.faults = [FAULTS[fault]]
    assert study().status == "downloaded"
    assert site.log[-1] == (PATH, 200, f"ancut-tcga/{version('ancut-tcga')}")


def test_stalled_site_times_out(site, monkeypatch):
    monkeypatch.setattr(transfer, "TIMEOUT", (None, 0.05))
    over = threading.Event()
    site.faults = [lambda request: over.wait()] * 3
    try:
        with pytest.raises(SourceUnavailable, match="timed out"):
            study()
    finally:
        over.set()


@pytest.mark.parametrize("fault", FAULTS)
def test_retries_are_bounded_and_leave_nothing(site, cold_cache, fault):
    site.faults = [FAULTS[fault]] * 5
    with pytest.raises(
        SourceUnavailable, match=f"{site.url}{PATH}.*\n.*ancut-tcga run skcm_tcga.tar.gz"
    ):
        study()
    assert len(site.faults) == 2
    assert not list((cold_cache / "downloads").iterdir())


def test_waits_follow_retry_after_then_back_off(site, monkeypatch):
    waits = []
    monkeypatch.setattr(transfer, "RETRY", Retry(total=4, backoff_factor=0.5))
    monkeypatch.setattr(
        "urllib3.util.retry.time", SimpleNamespace(sleep=waits.append, time=time.time)
    )
    site.faults = [
        lambda request: request.reply(429, b"", {"Retry-After": 7}),
        *[FAULTS["503"]] * 2,
    ]
    study()
    assert waits == [7, 1, 2]


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"<html>Please sign in</html>\n", {}),
        (b'{"error": "quota"}\n', {}),
        (b"", {}),
        (ARCHIVE[:-999], {}),
    ],
    ids=["html", "json", "empty", "cut"],
)
def test_bad_content_with_status_200_stays_out_of_the_cache(site, cold_cache, body, headers):
    sites = Sites.from_environment()
    for get in (study, lambda: sites.gene_names(""), lambda: sites.gene_ontology("2026-08-05", "")):
        site.faults = [lambda request: request.reply(200, body, headers)]
        with pytest.raises(SourceUnavailable, match="unusable"):
            get()
    assert not list((cold_cache / "downloads").iterdir())


def test_text_cut_midway_without_a_length_is_fetched_again(site):
    whole = site.files["/hgnc/hgnc_complete_set.txt"]
    site.faults = [lambda request: request.reply(200, whole[:5001], {"Content-Length": None})]
    assert Sites.from_environment().gene_names("").path.read_bytes() == whole


def test_redirect_is_followed(site):
    site.faults = [lambda request: request.reply(302, b"", {"Location": PATH})]
    assert study().status == "downloaded"


@pytest.mark.parametrize("status", [403, 404])
def test_unknown_study(site, status):
    site.faults = [lambda request: request.reply(status)]
    with pytest.raises(InputError, match=f"There is no study at .*HTTP {status}"):
        Sites.from_environment().study("some_study", "firehose")


@pytest.mark.parametrize("cohort", ["SKCM", "skcm_tcga_gdc"])
def test_403_for_a_known_study_is_a_refusal(site, cohort):
    site.faults = [lambda request: request.reply(403)]
    with pytest.raises(SourceUnavailable, match=r"refused to send .*\(HTTP 403\)"):
        Sites.from_environment().study(cohort, "firehose")


def test_size_of_a_download_is_told_where_the_site_tells_it(site, monkeypatch):
    def tell_size(request):
        request.reply(200 if request.path == PATH else 404, b"", {"Content-Length": 1234})

    monkeypatch.setattr(site.server.RequestHandlerClass, "do_HEAD", tell_size, raising=False)
    sites = Sites.from_environment()
    assert Sites.from_environment(offline=True).download_bytes("SKCM", "firehose") is None
    assert not site.log
    sizes = [sites.download_bytes(cohort, "firehose") for cohort in ("SKCM", "ACC", "demo")]
    assert sizes == [1234, None, 0]
    study()
    site.stop()
    assert [sites.download_bytes(cohort, "firehose") for cohort in ("SKCM", "UVM")] == [0, None]


@pytest.mark.parametrize("etags", [True, False])
def test_change_is_noticed_by_request_or_by_checksum(site, etags):
    site.etags = etags
    first, second = study(), study()
    assert (second.status, second.sha256) == ("unchanged", first.sha256)
    assert site.log[-1][1] == (304 if etags else 200)
    site.files[PATH] = small_archive(seed=5)
    assert study().status == "changed"


def test_warm_cache_works_with_the_site_down_and_says_so(site):
    first = study()
    assert study(offline=True).status == "not checked"
    assert len(site.log) == 1
    site.faults = [lambda request: request.reply(200, b"<html>Maintenance")]
    assert study().status == "unreachable"
    site.stop()
    assert (study().status, study().path) == ("unreachable", first.path)


@pytest.mark.parametrize("etags", [True, False])
def test_read_only_cache_serves_what_is_current_and_refuses_what_is_not(
    site, cold_cache, monkeypatch, snapshot, etags
):
    site.etags = etags
    first, before = study(), snapshot(cold_cache)
    monkeypatch.setattr("ancut_tcga.store.cache.can_write", lambda path: False)
    assert (study().status, study().path) == ("unchanged", first.path)
    site.files[PATH] = small_archive(seed=5)
    with pytest.raises(ExpectedError, match=r"read-only.*\n.*ANCUT_TCGA_CACHE"):
        study()
    assert snapshot(cold_cache) == before


def test_pinned_checksum_is_enforced_and_passwords_are_not_shown(site):
    url = site.url.replace("//", "//user:secret@") + PATH
    with pytest.raises(SourceUnavailable, match="not the published") as raised:
        fetch(Remote("study", url, "", sha256="0" * 64), Sites.from_environment().cache)
    assert "secret" not in str(raised.value)


def test_endless_body_stops_at_the_limit(site, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 1000)
    site.faults = [lambda request: request.reply(200, ARCHIVE, {"Content-Length": None})]
    with pytest.raises(InputError, match="download limit"):
        study()
