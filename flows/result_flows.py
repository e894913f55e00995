"""The Prefect flows that start from a saved result."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from prefect import flow
from prefect.artifacts import create_markdown_artifact
from prefect.states import Completed, State
from pydantic import Field

from ancut_tcga.errors import EXPECTED
from ancut_tcga.runs import from_result
from ancut_tcga.runs.from_result import Written
from ancut_tcga.runs.result_options import Format, Patients, ScoreOptions
from ancut_tcga.store.stages import Runner

from .artifacts import escape, markdown_table, written_links
from .links import result_folder
from .run_log import prepare_run_log
from .tasks import failed, recorded_tasks, worded

prepare_run_log()

_Result = Annotated[
    str,
    Field(
        description="A result: the address of its report, as your browser shows it, or its folder, "
        "such as results/batch/SKCM."
    ),
]
_Out = Annotated[str, Field(description="Where to write; by default, a new place in results/.")]
_Overwrite = Annotated[bool, Field(description="Replace what an earlier run wrote there.")]
_DEFAULT_OPTIONS = ScoreOptions()
# The UI's column is narrow.
_SHOWN = (
    *("cluster", "name", "genes", "mean_r", "z", "hazard_ratio", "fdr"),
    *("cluster_a", "name_a", "cluster_b", "name_b", "shared"),
)


@flow(name="ancut-score", persist_result=False)
def score_flow(
    result: _Result, patients: Patients, options: ScoreOptions = _DEFAULT_OPTIONS
) -> Any:
    """Score other patients with a result's clusters, and test the clusters in them."""
    given = patients.model_dump(exclude_defaults=True)
    return _perform("score", partial(from_result.score, result_folder(result), given, options))


@flow(name="ancut-compare", persist_result=False)
def compare_flow(a: _Result, b: _Result, out: _Out = "", overwrite: _Overwrite = False) -> Any:
    """Match two results' clusters, and say what changed from the first to the second."""
    folders = result_folder(a), result_folder(b)
    return _perform("compare", partial(from_result.compare, *folders, out, overwrite))


@flow(name="ancut-export", persist_result=False)
def export_flow(
    result: _Result, to: Format = "xlsx", out: _Out = "", overwrite: _Overwrite = False
) -> Any:
    """Write a result as one file for Excel, AnnData or Cytoscape."""
    folder = result_folder(result)
    return _perform("export", partial(from_result.export, folder, to, out, overwrite))


FLOWS = (score_flow, compare_flow, export_flow)


def _perform(command: str, job: Callable[[Runner], Written]) -> State:
    with recorded_tasks() as run:
        try:
            written = job(run)
            run("Publish the findings", _publish, command=command, written=written)
        except EXPECTED as error:
            return failed(error)
    return Completed(message=written.text.splitlines()[-1], data=written.text)


def _publish(command: str, written: Written) -> None:
    """Indented lines are details, which the table and the report have."""
    findings = [x for x in written.summary.splitlines() if x[0] != " " and not x.endswith(":")]
    assert written.path
    blocks = [f"# {command.capitalize()}", written_links(written.path)]
    blocks += [escape(worded(line)) for line in findings]
    if written.table is not None:
        blocks.append(markdown_table(written.table.filter(_SHOWN)))
    create_markdown_artifact("\n\n".join(blocks), f"ancut-{command}", f"What {command} wrote")
