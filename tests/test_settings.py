from pathlib import Path

import pytest

from ancut_tcga import InputError, Settings


def test_preset_yields_to_an_explicit_choice_even_from_a_form():
    form = Settings().model_dump() | {
        "preset": "paper",
        "objective": "normalized",
        "where": ["AGE>50"],
    }
    settings = Settings(**form).resolved()
    assert (settings.objective, settings.similarity) == ("normalized", "euclidean")
    assert settings.where == ["AGE>50", "RACE=WHITE"]
    assert settings.resolved() == settings


def test_paths_in_a_file_start_from_its_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    Path("sub/s.toml").write_text(
        '\ufefftop-genes = 50\nexpression = "e.tsv"\nregulators = ["CNA=c.tsv"]'
    )
    settings = Settings.read("sub/s.toml")
    assert (settings.top_genes, settings.expression) == (50, str(tmp_path / "sub/e.tsv"))
    assert settings.regulator_files == {"cna": str(tmp_path / "sub/c.tsv")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("top_gene = 5", "Did you mean top_genes"),
        ("k = 0", "k = 0"),
        ("alpha = 1.5", "alpha"),
        ('regulators = ["rppa"]', "NAME=FILE"),
        ('regulators = ["cna", "cna=f"]', "twice"),
        ('regulators = ["cna", "none"]', "stands alone"),
        ('screen = "variance"\ncovariates = ["age"]', "regress_out"),
        ("k = ", "line 1|end of document"),
    ],
)
def test_refuses(text, message):
    Path("s.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Settings.read("s.toml")


def test_another_preset_replaces_all_that_a_results_preset_filled_in():
    default, paper = Settings(where=["AGE>50"]), Settings(where=["AGE>50"], preset="paper")
    assert default.resolved().changed(preset="Paper").resolved() == paper.resolved()
    assert paper.resolved().changed(preset="default").resolved() == default.resolved()
    chosen = Settings(objective="normalized").resolved().changed(preset="paper", transform="ranks")
    assert (chosen.resolved().objective, chosen.resolved().transform) == ("normalized", "ranks")
    assert Settings(search="restarts").changed(preset="paper").resolved().search == "restarts"


def test_a_lone_value_serves_for_every_list():
    settings = Settings(sample_types="Primary", evidence="ida", exclude_evidence="iea")
    assert settings.sample_types + settings.evidence + settings.exclude_evidence == [
        "primary",
        "IDA",
        "IEA",
    ]
