import pytest
from programmes import EXPRESSION

from ancut_tcga import analyze
from support import LOCAL_GO


@pytest.fixture(scope="session")
def result():
    """Three simulated programmes of 30 genes."""
    quick = {"k": 3, "subsamples": 0, "screen": "none", "regulators": "none"}
    return analyze(expression=EXPRESSION, **quick, **LOCAL_GO)
