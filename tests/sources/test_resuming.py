import gzip

import pytest
from urllib3.util import Retry

from ancut_tcga import SourceUnavailable
from ancut_tcga.sources import transfer
from ancut_tcga.sources.download import fetch
from ancut_tcga.sources.sites import Sites
from ancut_tcga.sources.transfer import Remote

OLD, NEW = (b"".join(b"%d %s\n" % (n, word) for n in range(500)) for word in (b"old", b"new"))
DATED = {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(transfer, "RETRY", Retry(total=2))


@pytest.fixture
def asked():
    """The Range of each request."""
    return []


@pytest.fixture
def serving(asked):
    def handler(body=OLD, most=None, version=None, checks=True, ranges=True, shift=0, length=True):
        version = {"ETag": f'"{hash(body)}"'} if version is None else version

        def answer(request):
            asked.append(wanted := request.headers["Range"])
            headers, start = version | {"Accept-Ranges": "bytes" if ranges else "none"}, 0
            same = request.headers["If-Range"] in version.values()
            if resumes := wanted and ranges and (same or not checks):
                start = int(wanted[6:-1]) + shift
                headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            headers["Content-Length"] = len(body) - start if length else None
            request.reply(206 if resumes else 200, body[start:][:most], headers)

        return answer

    return handler


def get(site):
    return fetch(Remote("file", f"{site.url}/file", ""), Sites.from_environment().cache)


@pytest.mark.parametrize("version", [None, DATED], ids=["ETag", "date"])
def test_download_goes_on_for_as_long_as_it_gets_further(site, cold_cache, serving, asked, version):
    site.faults = [serving(most=700, version=version)] * 9
    assert get(site).path.read_bytes() == OLD
    assert asked == [None, *(f"bytes={at}-" for at in range(700, len(OLD), 700))]
    assert not list(cold_cache.rglob("*.partial"))


def test_next_run_goes_on_where_the_last_gave_up(site, cold_cache, serving, asked):
    site.faults = [serving(most=700), *[lambda request: request.reply(503)] * 2, serving()]
    with pytest.raises(SourceUnavailable):
        get(site)
    assert len(Sites.from_environment().cache.entries()) == 2  # which `cache prune` can delete
    assert get(site).path.read_bytes() == OLD
    assert asked == [None, "bytes=700-"]
    assert not list(cold_cache.rglob("*.partial"))


@pytest.mark.parametrize(
    "how",
    [{}, {"checks": False}, {"ranges": False}, {"body": OLD, "shift": 5}],
    ids=["changed", "If-Range ignored", "no ranges", "wrong range"],
)
def test_two_versions_are_never_joined(site, serving, how):
    how = {"body": NEW} | how
    site.faults = [serving(most=700), serving(**how), serving(**how)]
    assert get(site).path.read_bytes() == how["body"]


@pytest.mark.parametrize("version", [{}, {"ETag": 'W/"1"'} | DATED], ids=["none", "weak"])
def test_file_without_a_sure_version_starts_again(site, serving, asked, version):
    site.faults = [serving(most=700, version=version), serving(NEW, version=version)]
    assert get(site).path.read_bytes() == NEW
    assert asked == [None, None]


def test_refused_range_starts_again(site, serving, asked):
    site.faults = [serving(most=700), lambda request: request.reply(416), serving()]
    assert get(site).path.read_bytes() == OLD
    assert asked == [None, None]


@pytest.mark.parametrize("how", [{"most": 700, "ranges": False}, {"most": 0}])
def test_retries_that_get_no_further_are_bounded(site, serving, how):
    site.faults = [serving(most=700), *[serving(**how)] * 5]
    with pytest.raises(SourceUnavailable, match="broke off"):
        get(site)
    assert len(site.faults) == 3


@pytest.mark.parametrize("ranges", [True, False])
def test_archive_cut_without_a_length_is_retried(site, serving, ranges):
    packed = gzip.compress(OLD)
    site.faults = [serving(packed, most, ranges=ranges, length=False) for most in (300, None)]
    assert get(site).path.read_bytes() == packed


def test_body_compressed_for_the_journey_starts_again(site, serving, asked):
    packed = gzip.compress(OLD)
    headers = {"Content-Encoding": "gzip", "Content-Length": len(packed), "ETag": '"1"'}
    site.faults = [
        lambda request: request.reply(200, packed[:-300], headers),
        lambda request: request.reply(200 + 6 * ("Range" in request.headers), packed, headers),
    ]
    assert get(site).path.read_bytes() == OLD
