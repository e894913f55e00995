"""docs/tutorial.md, followed from top to bottom as a reader would, with every site out of reach."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from ancut_tcga import Result
from support import command

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def without_numbers(text: str) -> str:
    """Digits differ a little between machines, so the page's output is compared by its words."""
    return re.sub(r"\d[\d,.]*(e-\d+)?", "#", text)


def follow(page: str) -> None:
    """Run each block. A block of text must be part of what the command before it printed."""
    printed = []
    for language, block in re.findall(r"```(\w*)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(block, {})
        elif language == "sh":
            program, *arguments = shlex.split(block.replace("\\\n", ""))
            assert program == "ancut-tcga"
            printed = without_numbers(command(*arguments).stdout).splitlines()
        else:
            shown = [line for line in without_numbers(block).splitlines() if line != "..."]
            assert [line for line in shown if line not in printed] == []


@pytest.mark.slow
def test_the_tutorial_runs_and_shows_what_it_says():
    page = TUTORIAL.read_text()
    follow(page)
    mentioned = set(re.findall(r"results/[\w./]+\w", page))
    assert mentioned and all(Path(path).exists() for path in mentioned)

    demo = Result.load("results/tutorial")
    assert demo.tables["cluster_summary"].stability.min() > 0.95
    assert demo.tables["traits"].fdr.min() > 0.05
    genes = demo.tables["genes"].set_index("gene")
    assert "IFIT2" in demo.genes(3) and "ISG-54" in genes.aliases["IFIT2"].split(", ")
    assert genes.code["ABCB4"] == "screened_out"

    assert "Cluster 5 is without core genes" in Result.load("results/mine").summary()

    validation = pd.read_csv("results/validation/validation.tsv", sep="\t", index_col="cluster")
    assert validation.verdict.tolist() == ["preserved"] * 4 + ["not preserved"]
    assert validation.hazard_ratio[3] == pytest.approx(0.65, abs=0.03)
    assert validation.patients[3] == 150
