"""What the page and the figure files share, without a browser."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from matplotlib.text import Text

from ancut_tcga import Result
from ancut_tcga.report.bands import band_profiles
from ancut_tcga.report.figures import PLOTS
from ancut_tcga.report.findings import findings
from ancut_tcga.report.grids import trait_grid
from ancut_tcga.report.heatmap import Heatmap
from ancut_tcga.report.hub_networks import hub_networks
from ancut_tcga.report.levels import split_levels
from ancut_tcga.report.plain_names import plain, plain_filter, plain_reason
from ancut_tcga.report.png import as_png
from ancut_tcga.report.public_pages import gene_page, term_page
from ancut_tcga.report.terms import enriched_terms
from support import FROZEN


def with_tables(record, **tables):
    return replace(record, tables=record.tables | tables)


def words_in(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (13, 5)])
def test_a_png_reads_back_the_same(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 4), np.uint8)
    np.testing.assert_array_equal((255 * imread(io.BytesIO(as_png(pixels)))).round(), pixels)


def test_the_heatmap_holds_each_gene_and_patient_where_it_says(demo_result):
    heatmap = Heatmap.of(demo_result.record)
    patients = heatmap.scores.index
    assert sorted(patients) == sorted(demo_result.expression.index)
    for block in heatmap.blocks:
        assert set(block.genes) <= set(demo_result.genes(block.cluster, core=False))
        np.testing.assert_array_equal(
            block.values.T, demo_result.expression.loc[patients, block.genes]
        )
    ages = demo_result.tables["sample_traits"].query("trait == 'age'").set_index("sample")
    (bar,) = (bar for bar in heatmap.bars if bar.label == "Age")
    assert bar.values == ages.value[patients].tolist()
    assert ages.number[patients[bar.order]].is_monotonic_increasing
    assert (np.diff(bar.pixels[bar.order, 1].astype(int)) <= 0).all()


def test_a_patient_without_a_trait_is_left_blank(demo_result):
    table = demo_result.tables["sample_traits"]
    absent = table["sample"].iloc[0]
    record = with_tables(demo_result.record, sample_traits=table[table["sample"] != absent])
    heatmap = Heatmap.of(record)
    for bar in heatmap.bars:
        assert heatmap.scores.index[bar.pixels[:, 3] == 0].tolist() == [absent]


def test_links_are_the_genes_correlations(demo_result):
    for network in hub_networks(demo_result.record).values():
        assert len({(hub.x > 0, round(hub.y, 2)) for hub in network.hubs}) == len(network.hubs)
        for link in network.links:
            one, other = (demo_result.expression[x.gene] for x in (link.source, link.target))
            assert link.r == pytest.approx(one.corr(other), abs=1e-5)


def test_boxes_and_ribbons_follow_the_levels(demo_result):
    levels, table = split_levels(demo_result.record), demo_result.tables["levels"]
    unit = levels.boxes[0].height / len(table)
    for column, k in enumerate(levels.ks[1:], start=1):
        boxes = sorted((x for x in levels.boxes if x.column == column), key=lambda x: x.top)
        assert sorted(round(x.height / unit) for x in boxes) == sorted(
            table[f"k{k}"].value_counts()
        )
        edges = [0, *(edge for x in boxes for edge in (x.top, x.top + x.height)), 1]
        assert (np.diff(edges) > -1e-9).all()
    flows = pd.crosstab(table.k4, table.k5)
    large = flows[flows >= flows.sum() / 10].stack().dropna()
    drawn = [round(x.height / unit) for x in levels.ribbons if x.column == levels.ks.index(4)]
    assert sorted(drawn) == sorted(large)


def test_profiles_follow_the_bands(demo_result):
    profiles, table = band_profiles(demo_result.record), demo_result.tables["bands"]
    for row in table.sample(20, random_state=0).itertuples():
        at = profiles.names.index(row.chromosome + row.band)
        (stretch,) = (x for x in profiles.chromosomes if 0 <= at - x.start < x.bands)
        assert (profiles.r[row.cluster - 1, at], stretch.chromosome) == (row.r, row.chromosome)


def test_traits_are_shaded_and_named_by_their_evidence(demo_result):
    ages = demo_result.tables["traits"].query("trait == 'age'")
    fdr = [0.3, 0.01, 1e-9, 0.0]
    table = ages.assign(
        trait="BRESLOW_DEPTH", effect=[3, 0.2, -0.2, 0.2], fdr=fdr, p=[1, 0.5, 0, 1]
    )
    record = with_tables(demo_result.record, traits=table)
    grid = trait_grid(record)
    assert grid.rows == ["Breslow depth"]
    assert [cell.strength for cell in grid.cells[0]] == pytest.approx([0, 1 / 3, -1, 1])
    assert "cluster 3 falls with breslow depth." in " ".join(findings(record))
    unsure = with_tables(
        record, traits=table.assign(fdr=0.06), drivers=record.tables["drivers"].assign(fdr=0.06)
    )
    assert "Leading candidate drivers" in " ".join(findings(record))
    assert "Leading" not in " ".join(findings(unsure))


def test_terms_of_every_collection_link_where_they_can(demo_result):
    names = ["HALLMARK_E2F_TARGETS", "my set", "GO:0005634", "REACTOME_X"]
    sets = pd.DataFrame({"set": names, "set_id": names, "fdr": [0.01, 0.01, 0.01, 0.2]}).assign(
        collection=["hallmark", "mine", "go-cc", "reactome"],
        **dict.fromkeys(["cluster", "overlap", "set_size", "fold_enrichment", "p"], 1),
        genes="A",
    )
    terms = enriched_terms(with_tables(demo_result.record, gene_sets=sets))
    terms = terms[terms.collection != "GO process"]
    assert terms.collection.tolist() == ["Hallmark", "mine", "GO component"]
    assert terms.term.iloc[0] == "E2F TARGETS"
    assert [term_page(x).rpartition("/")[2] for x in terms.id] == [names[0], "", names[2]]
    assert gene_page('a&b"#').endswith("=a%26b%22%23")


@pytest.mark.parametrize(
    ("words", "raw", "expected"),
    [
        (plain, "AJCC_PATHOLOGIC_TUMOR_STAGE", "AJCC pathologic tumor stage"),
        (plain, "STAGE IIB", "stage IIB"),
        (plain, "Ki67_index", "Ki67 index"),
        (plain_filter, "RACE=WHITE|ASIAN", "race is white or asian"),
        (plain_filter, "AGE >= 50", "age is at least 50"),
        (plain_reason, "not metastatic (see --sample-types)", "not metastatic"),
        (plain_reason, "no cna data", "no copy number data"),
        (plain_reason, "no value for TUMOR_SITE", "no value for tumor site"),
        (plain_reason, "fails the filter SEX!=MALE", "fails the filter (sex is not male)"),
    ],
)
def test_plain_words(words, raw, expected):
    assert words(raw) == expected


def test_the_survival_figure_is_in_plain_words(demo_result):
    for result in (demo_result, Result.load(FROZEN / "format-1" / "result")):
        words = words_in(result.figure("survival"))
        assert {"Time in months", "Number at risk", "Share alive"} <= set(words)
        failed = result.record.manifest.model.survival_p > 0.05
        assert any("no evidence" in text for text in words) == failed == (result is not demo_result)


@pytest.mark.slow
def test_each_figure_is_saved_twice_and_has_no_raw_name(demo_result, demo_folder):
    names = set(PLOTS) - {"coherence"}
    for ending in ("png", "pdf"):
        assert {path.stem for path in demo_folder.glob(f"figures/*.{ending}")} == names
    for name in names:
        assert not [x for x in words_in(demo_result.figure(name)) if "_" in x or "--" in x]
