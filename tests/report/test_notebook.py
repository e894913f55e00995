import inspect
import re
from pathlib import Path

import anndata
import numpy as np
import pytest
from matplotlib.figure import Figure

import ancut_tcga
from ancut_tcga import InputError, Result
from support import FROZEN

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_genes(demo_result):
    table = demo_result.clusters.query("cluster == 2")
    assert demo_result.genes(2, core=False) == table.gene.tolist()
    assert demo_result.genes(cluster=2) == table.gene[table.core].tolist() != table.gene.tolist()
    assert len(demo_result.genes()) == demo_result.clusters.core.sum()
    with pytest.raises(InputError, match="from 1 to 4"):
        demo_result.genes(0)


def test_figures(demo_result):
    figure = demo_result.figure("heatmap")
    assert isinstance(figure, Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")
    top_hub = np.sort(demo_result.expression[demo_result.genes(1)[0]])
    np.testing.assert_allclose(np.sort(figure.axes[0].images[0].get_array()[0]), top_hub)
    with pytest.raises(InputError, match=r"Choose from .*heatmap"):
        demo_result.figure("heat")
    with pytest.raises(InputError, match="nothing to show"):
        Result.load(FROZEN / "format-1" / "result").figure("gap")


def test_anndata_holds_the_result_and_can_be_stored(demo_result):
    demo_result.to_anndata().write_h5ad("result.h5ad")
    data = anndata.read_h5ad("result.h5ad")
    np.testing.assert_array_equal(data.X, demo_result.expression)
    genes = demo_result.clusters.set_index("gene").loc[demo_result.expression.columns]
    assert data.var.cluster.to_dict() == genes.cluster.to_dict()
    assert (
        data.obs.cluster_3.to_dict()
        == demo_result.tables["scores"].set_index("sample").cluster_3.to_dict()
    )


def test_shows_itself_with_cautions_first_and_names_as_text():
    result = Result.load(FROZEN / "format-1" / "result")
    result.tables["cluster_summary"]["hubs"] = "<script>"
    html = result._repr_html_()
    assert html.index("simulated") < html.index("<table>") < html.index("&lt;script&gt;")
    assert "<script>" not in html


def test_every_public_name_explains_each_parameter():
    for name in ancut_tcga.__all__:
        public = getattr(ancut_tcga, name)
        assert public.__doc__
        own = [getattr(public, x) for x in vars(public) if not x.startswith("_")]
        assert all(member.__doc__ for member in own if inspect.isroutine(member)), name
        if inspect.isfunction(public) or name == "ANCut":
            assert not [x for x in inspect.signature(public).parameters if x not in public.__doc__]


@pytest.mark.slow
def test_the_manuals_python_runs():
    blocks, namespace = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL), {}
    for block in blocks:
        exec(block, namespace)
    assert namespace["saved"].k == 4
    assert namespace["model"].n_clusters_ == 3
