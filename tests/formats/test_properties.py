"""Properties that hold for any numbers, any text and any arrangement of a table."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tiny import CLINICAL, CNA, ENTREZ, EXPRESSION, assert_true_survival, cohort, tsv

from ancut_tcga import InputError
from ancut_tcga.formats import values as values_module
from ancut_tcga.formats.tables import read_table
from ancut_tcga.formats.values import read_values
from ancut_tcga.record.tsv import read_tsv, write_tsv
from ancut_tcga.study.cells import MISSING
from ancut_tcga.study.numbers import numbers


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


FINITE = st.floats(allow_nan=False, allow_infinity=False)


def parsed(cells, semicolons=False):
    return numbers(pa.array(cells, pa.string()), semicolons, str)


@seeded(100)
@given(st.lists(FINITE | st.sampled_from(MISSING)), st.sampled_from(["{!r}", " {:.17E} ", "{:+}"]))
def test_numbers_come_back_exactly(cells, form):
    text = [cell.upper() if isinstance(cell, str) else form.format(cell) for cell in cells]
    expected = [np.nan if isinstance(cell, str) else cell for cell in cells]
    np.testing.assert_array_equal(parsed(text), expected)


@seeded(100)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.booleans(), st.booleans())
def test_grouping_and_decimal_commas(hundredths, grouped, german):
    text = [f"{x / 100:{',' if grouped else ''}.2f}" for x in hundredths]
    if german:
        text = [cell.translate(str.maketrans(",.", ".,")) for cell in text]
    np.testing.assert_array_equal(parsed(text, german), [x / 100 for x in hundredths])


@seeded(300)
@given(st.text("0123456789.eE+-x _", max_size=8))
def test_text_is_pythons_number_or_is_refused(text):
    try:
        expected = np.nan if text.strip() in MISSING else float(text.replace("_", "?"))
    except ValueError:
        expected = np.inf
    if np.isinf(expected):
        with pytest.raises(InputError):
            parsed([text])
    else:
        np.testing.assert_array_equal(parsed([text]), [expected])


@seeded(50)
@given(st.lists(st.sampled_from(["1.234", "1,234", "1,5", "2.5", "7", "null"]), min_size=1))
def test_blocks_change_no_number(monkeypatch, cells):
    def outcome(read):
        try:
            return repr(read().ravel().tolist())
        except InputError:
            return "refused"

    monkeypatch.setattr(values_module, "_BLOCK_CELLS", 1)
    header = "\t".join(f"S{at}" for at in range(len(cells)))
    grid = read_table("\t".join([f"gene\t{header}\nTP53", *cells]).encode(), "f")
    columns = list(range(1, len(cells) + 1))
    assert outcome(lambda: read_values(grid, columns)) == outcome(lambda: parsed(cells))


def test_one_null_costs_little_memory():
    def peak(first):
        row = "\t1.2345" * 500 + "\n"
        grid = read_table(f"gene{row}A\t{first}{row[7:]}{f'B{row}' * 4000}".encode(), "f")
        usual, pool = pa.default_memory_pool(), pa.proxy_memory_pool(pa.default_memory_pool())
        pa.set_memory_pool(pool)
        tracemalloc.start()
        try:
            read_values(grid, list(range(1, 501)))
            return pool.max_memory() + tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            pa.set_memory_pool(usual)

    assert peak("null") < 2 * peak("NA")


WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))
TRAPS = st.sampled_from(["NA", "007", "1e5", "True", "=1+1", "'", "''x", "-", " ", "a\tb", '"'])


@seeded(100)
@given(st.lists(st.tuples(WORDS | TRAPS, FINITE, st.integers(0, 99), st.booleans()), min_size=1))
def test_tsv_round_trip(rows):
    table = pd.DataFrame(rows, columns=["gene", "coef", "cluster", "selected"])
    write_tsv(table, Path("table.tsv"))
    back = read_tsv(Path("table.tsv"))
    assert back.drop(columns="coef").to_dict() == table.drop(columns="coef").to_dict()
    np.testing.assert_allclose(back.coef.astype(float), table.coef, rtol=1e-5, atol=1e-300)


GENE_EXTRAS = {"Entrez_Gene_Id": ENTREZ, "note": "seen", "start": range(10**6, 10**6 + 600, 10)}
CLINICAL_EXTRAS = {"years": range(40, 80), "status": "enrolled", "smoker": ["Y", "N"] * 20, "n": 1}


@st.composite
def rearranged(draw, table, extras):
    added = draw(st.sets(st.sampled_from(sorted(extras))))
    table = table.assign(**{name: extras[name] for name in sorted(added)})
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    table = table.iloc[rng.permutation(len(table)), rng.permutation(table.shape[1])]
    text = tsv(table.reset_index(drop=True), index=draw(st.booleans()))
    return draw(st.sampled_from([str, str.lower, str.upper]))(text)


@pytest.mark.slow
@seeded(40)
@given(
    rearranged(CLINICAL, CLINICAL_EXTRAS),
    rearranged(EXPRESSION.reset_index(), GENE_EXTRAS),
    rearranged(CNA.T.reset_index(names="sample"), {"note": "seen", "age": range(40, 80)}),
)
def test_order_extra_columns_and_letter_case_change_nothing(clinical, expression, cna):
    found = cohort(clinical, expression, cna)
    assert_true_survival(found)
    for matrix, expected in ((found.expression, EXPRESSION), (found.regulators["cna"], CNA)):
        assert matrix.rename(index=str.upper).to_dict("split") == expected.T.to_dict("split")
