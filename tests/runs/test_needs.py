from pathlib import Path

import pytest

from ancut_tcga import InputError, Settings
from ancut_tcga.runs.needs import describe_downloads, gb_per_cohort, workers_within
from ancut_tcga.sources.sites import Sites


def test_memory_budget():
    sites = Sites.from_environment()
    assert workers_within(4, Settings(), sites) == 1
    assert workers_within(4, Settings(screen="none"), sites) == 1
    with pytest.raises(InputError, match="at least"):
        workers_within(4, Settings(top_genes=10_000, objective="published"), sites)


def test_memory_follows_the_genes_however_they_are_chosen(site):
    def needed(**settings):
        return gb_per_cohort(Settings(**settings), Sites.from_environment())

    Path("genes.txt").write_text("\n".join(f"GENE{number}" for number in range(9000)))
    for method in ({}, {"objective": "published"}):
        assert needed(gene_list="genes.txt", **method) == needed(top_genes=9000, **method)
    assert needed() < needed(top_genes=9000) < needed(screen="none")


def test_downloads_count_each_missing_study_once(site):
    def head(request):
        body = site.files.get(request.path)
        request.reply(200 if body else 404, headers={"Content-Length": len(body or "")})

    def described(*cohorts, offline=False):
        each = [Settings(cohort=cohort) for cohort in cohorts]
        return describe_downloads(each, Sites.from_environment(offline))

    site.server.RequestHandlerClass.do_HEAD = head
    site.files["/datahub/coadread_tcga.tar.gz"] = bytes(3_000_000)
    site.files["/datahub/acc_tcga.tar.gz"] = bytes(1_500_000)
    Sites.from_environment().study("SKCM", "firehose")
    assert described("COAD", "READ", "ACC", "SKCM", "LUAD") == (
        "To download: 4.5 MB for 2 studies, and 1 study of unknown size."
    )
    assert described("SKCM", "demo") == described("ACC", offline=True) == ""
