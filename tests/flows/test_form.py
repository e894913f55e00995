import pytest

from ancut_tcga import Settings
from ancut_tcga_flows.form import form_schema, form_values, settings_from
from ancut_tcga_flows.form_words import in_form_words
from ancut_tcga_flows.run_names import run_name


def fields_of(schema):
    for name, field in schema["properties"].items():
        yield from fields_of(field) if "properties" in field else [(name, field)]


def test_every_setting_is_in_the_form_once_and_none_has_tabs():
    fields = list(fields_of(form_schema()))
    assert sorted(name for name, _ in fields) == sorted(Settings.model_fields)
    assert not [name for name, field in fields if "anyOf" in field]
    first = [x for x, field in form_schema()["properties"].items() if "properties" not in field]
    assert len(first) <= 8
    assert [name for name, _ in fields[: len(first)]] == first


@pytest.mark.parametrize(
    "given", [{}, {"endpoint": "OS"}, {"screen": "none", "alpha": 0.25, "k": 7, "where": ["A=b"]}]
)
def test_a_form_gives_back_what_filled_it_in(given):
    settings = Settings().changed(cohort="ACC", **given)
    submitted = settings_from(form_values(settings))
    assert submitted == settings
    assert submitted.leaves_survival_open == (not given)


def test_the_form_for_own_files_starts_with_them():
    settings = Settings(expression="rna.tsv", clinical=["patients.tsv"])
    values, schema = form_values(settings, ["cohort"]), form_schema(["cohort"])
    assert list(values)[:2] == list(schema["properties"])[:2] == ["expression", "clinical"]
    assert [name for name, _ in fields_of(schema)].count("clinical") == 1
    assert settings_from(values) == settings


def test_a_program_gives_any_setting_by_its_own_name():
    settings = Settings(cohort="ACC", seed=3)
    assert settings_from(settings.model_dump()) == settings
    assert settings_from(form_values(settings) | {"seed": 4}).seed == 4


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        (
            "Too few.\nTry another --endpoint (OS, DFS), or --screen variance.",
            'Too few. Try another "Endpoint" (OS, DFS), or "Screen" = variance.',
        ),
        ("Pass --regulator mirna=FILE.", 'Set "Regulators" to mirna=FILE.'),
        ("Lower --top-genes, or pass --clinical FILE.", 'Lower "Top Genes", or set "Clinical".'),
        ("Cannot read a--k.tsv or --other.", "Cannot read a--k.tsv or --other."),
    ],
)
def test_flags_become_fields(message, worded):
    assert in_form_words(message) == worded


@pytest.mark.parametrize(
    ("current", "name"),
    [
        *[(random, "ACC") for random in ("loutish-fox", "Practical-Olm")],
        *[(typed, typed) for typed in ("my-run", "Small-K", "for the paper", "Small-Cell lung")],
    ],
)
def test_only_a_random_name_is_replaced(current, name):
    assert run_name(current, "ancut-analysis", {"settings": {"cohort": "acc"}}) == name


@pytest.mark.parametrize("settings", [{"k": 3}, {"k": 500}, {"samples": None}])
def test_a_run_that_cannot_work_is_named_after_its_kind(settings):
    assert run_name("loutish-fox", "ancut-analysis", {"settings": settings}) == "analysis"
