from pathlib import Path

import pytest
from pancancer import study_with

from ancut_tcga import InputError, Result, Settings
from ancut_tcga.report.cautions import cautions
from ancut_tcga.runs.job import Job, perform
from ancut_tcga.runs.options import RunOptions
from ancut_tcga.runs.rerun import rerun
from support import QUICK, tables_in

pytestmark = pytest.mark.usefixtures("plain_report")
FAST = QUICK | {"subsamples": 0, "permutations": 0}


@pytest.fixture
def tgct(site):
    def publish(**events):
        site.files["/datahub/tgct_tcga.tar.gz"] = study_with("tgct_tcga", **events)

    return publish


def run(fall_back=True, **settings):
    chosen = Settings().changed(cohort="TGCT", **FAST | settings)
    return perform(Job.create(chosen, RunOptions(only_if_changed=True, fall_back=fall_back)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("events", "changes", "words"),
    [
        ({"OS": 4, "DFS": 10, "PFS": 40}, {"endpoint": "DFS"}, "disease-free survival (DFS)"),
        ({"OS": 0, "DFS": 9, "PFS": 40}, {"endpoint": "PFS"}, "progression-free survival (PFS)"),
        ({"OS": 9, "DSS": 3}, {"screen": "variance"}, "no survival screen"),
    ],
)
def test_next_endpoint_with_enough_events_or_else_variance(tgct, events, changes, words):
    tgct(**events)
    first = run()
    record = Result.load(first.folder).record
    assert record.manifest.fallback.changes == changes
    assert record.manifest.fallback.events == {x: n for x, n in events.items() if n < 10}
    assert [x for x in cautions(record) if words in x and f"({events['OS']}, where 10" in x]

    again = run()
    assert (again.computed, again.folder) == (False, first.folder)
    by_hand = perform(Job.create(record.settings, RunOptions()))
    assert tables_in(by_hand.folder) == tables_in(first.folder)

    def launch(settings, options):
        return perform(Job.create(settings, options)).text

    rerun(first.folder, RunOptions(out="again", recompute=True), launch)
    assert tables_in("again") == tables_in(first.folder)
    assert cautions(Result.load("again").record) == cautions(record)


@pytest.mark.slow
def test_overall_survival_returns_with_enough_deaths(tgct):
    tgct(OS=9)
    run()
    tgct(OS=10)
    later = run()
    assert later.fallback is None
    assert Result.load(later.folder).settings.screen == "cox"


@pytest.mark.slow
def test_a_choice_is_never_overruled(tgct):
    tgct(OS=4)
    run()  # which must not pass for the answer to any of these
    for choice in ({"endpoint": "OS"}, {"screen": "cox"}, {"fall_back": False}):
        with pytest.raises(InputError, match="Only 4 events"):
            run(**choice)
    with pytest.raises(InputError, match="only that screen can adjust for covariates"):
        run(covariates=["age"])
    tgct(OS=4, DFS=40)
    assert run(covariates=["age"]).fallback.changes == {"endpoint": "DFS"}


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        ("k = 3", True),
        ('endpoint = "OS"', False),
        ('screen = "cox"', False),
        ('time-column = "OS_MONTHS"', False),
        ('preset = "paper"', False),
    ],
)
def test_what_a_settings_file_leaves_open(text, is_open):
    Path("s.toml").write_text(text)
    settings = Settings.read("s.toml").changed(cohort="TGCT", seed=1).resolved()
    assert settings.leaves_survival_open == is_open


def test_a_manifest_leaves_nothing_open():
    Path("manifest.json").write_text(f'{{"settings": {Settings().model_dump_json()}}}')
    assert not Settings.read("manifest.json").leaves_survival_open
