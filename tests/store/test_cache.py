import os
import tempfile
import time
from pathlib import Path

import pytest

from ancut_tcga.store import places
from ancut_tcga.store.cache import Cache
from ancut_tcga.store.stages import Stages


def double(x):
    return 2 * x


def reuses(cache, x, **options):
    run = Stages(cache, **options)
    assert run("Double", double, x=x) == 2 * x
    return run.reused == ["Double"]


def test_stage_is_reused_for_the_same_inputs_unless_told_not_to(tmp_path):
    cache = Cache(tmp_path)
    assert [reuses(cache, x) for x in (1, 1, 2, 1)] == [False, True, False, True]
    assert not reuses(cache, 1, reuse=False)


def test_read_only_cache_gives_what_it_holds_and_computes_the_rest(tmp_path, monkeypatch, snapshot):
    cache = Cache(tmp_path)
    reuses(cache, 1)
    before = snapshot(tmp_path)
    monkeypatch.setattr("ancut_tcga.store.cache.can_write", lambda path: False)
    assert [reuses(cache, x) for x in (1, 2, 2)] == [True, False, False]
    assert snapshot(tmp_path) == before


def test_prune_spares_a_draft_only_while_it_may_be_in_progress(tmp_path):
    cache, yesterday = Cache(tmp_path), time.time() - 86_400
    with cache.scratch("stages") as fresh, cache.scratch("stages") as abandoned:
        fresh.touch()
        abandoned.touch()
        os.utime(abandoned, (yesterday, yesterday))
        assert [entry.path for entry in cache.prune(0)] == [abandoned]


@pytest.fixture
def spare_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return places.spare_folder.__wrapped__


def test_spare_folder_is_private_and_lasts(spare_folder):
    usual = spare_folder()
    assert spare_folder() == usual
    usual.chmod(0o777)
    assert spare_folder() != usual
    usual.rmdir()
    Path("elsewhere").mkdir(0o700)
    usual.symlink_to("elsewhere")
    assert spare_folder() != usual
