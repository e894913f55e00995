import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from ancut_tcga import Result
from support import FROZEN, command

pytestmark = pytest.mark.slow
RESULT = FROZEN / "format-1" / "result"
FLOWS = """
import json, sys
from ancut_tcga_flows.server import server_for_one_run

with server_for_one_run():
    from prefect.artifacts import Artifact
    from ancut_tcga_flows.result_flows import FLOWS

    (score, compare, export), result = FLOWS, sys.argv[1]
    states = [
        score(result, {"cohort": "demo"}, return_state=True),
        compare(result, result, return_state=True),
        export(result, return_state=True),
        export("nowhere", return_state=True),
    ]
    found = [[state.name, state.message] for state in states], Artifact.get("ancut-score").data
    open("found.json", "w").write(json.dumps(found))
"""


def test_commands():
    Result.load(RESULT).expression.T.to_csv("rna.csv")
    scoring = "score", RESULT, "--expression", "rna.csv", "--endpoint", "os", "--out", "out"
    assert "78 of the 78 patients were in the original result" in command(*scoring).stdout
    saved, found = (pd.read_csv(x / "scores.tsv", sep="\t") for x in (RESULT, Path("out")))
    pd.testing.assert_frame_equal(found, saved, atol=0.1)
    assert "already exists" in command(*scoring, status=2).stderr
    assert "2 pairs of them match" in command("compare", RESULT, RESULT).stdout
    command("export", RESULT, "--to", "xlsx", "--out", "all.xlsx")
    assert sorted(path.name for path in Path().iterdir()) == ["all.xlsx", "out", "rna.csv"]


def test_flows_write_among_the_results_and_fail_with_a_clear_message():
    subprocess.run([sys.executable, "-c", FLOWS, RESULT], check=True)
    (*done, failed), artifact = json.loads(Path("found.json").read_text())
    for state, message in done:
        written = Path(message.removeprefix("Written: "))
        assert (state, written.is_file()) == ("Completed", True)
        assert written.is_relative_to(Path("results").absolute())
    assert failed[0] == "Failed"
    assert "is not a result folder" in failed[1]
    assert "were in the original result" in artifact
