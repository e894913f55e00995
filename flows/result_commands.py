"""The commands that start from a saved result.

They run directly, since each takes less time than Prefect needs to start.
"""

from collections.abc import Callable
from typing import Annotated

from cyclopts import Parameter

from ancut_tcga.runs.result_options import Format, Patients, ScoreOptions

# Taken, so that one set of flags can follow every command.
_NoPrefect = Annotated[bool, Parameter(show=False)]


class _PatientFlags(Patients):
    cohort: Annotated[str, Parameter(parse=False)] = ""


def score(
    result: str,
    cohort: str = "",
    /,
    *,
    options: Annotated[ScoreOptions | None, Parameter(name="*", group="Options")] = None,
    patients: Annotated[_PatientFlags | None, Parameter(name="*", group="Patients")] = None,
    no_prefect: _NoPrefect = False,
) -> None:
    """Score other patients with a result's clusters, and test the clusters in them.

    Parameters
    ----------
    result
        The folder of a result.
    cohort
        A TCGA code, a cBioPortal study id, or a study folder or .tar.gz. Or use --expression.
    """
    from ancut_tcga.runs import from_result

    given = patients.model_dump(exclude_defaults=True) if patients else {}
    print(from_result.score(result, given | {"cohort": cohort}, options or ScoreOptions()).text)


def compare(
    a: str, b: str, /, *, out: str = "", overwrite: bool = False, no_prefect: _NoPrefect = False
) -> None:
    """Match two results' clusters, and say what changed from the first to the second.

    Parameters
    ----------
    a
        The folder of a result.
    b
        The folder of another, of the same cohort or not.
    out
        A folder to write the tables and a page to.
    overwrite
        Replace an earlier comparison there, and keep your own files.
    """
    from ancut_tcga.runs import from_result

    print(from_result.compare(a, b, out or None, overwrite).text)


def export(
    result: str,
    /,
    *,
    to: Format,
    out: str = "",
    overwrite: bool = False,
    no_prefect: _NoPrefect = False,
) -> None:
    """Write a result as one file for Excel, AnnData or Cytoscape.

    Parameters
    ----------
    result
        The folder of a result.
    to
        xlsx holds every table, h5ad the expression too, and cytoscape the strongest links.
    out
        The file to write; by default, one in results/. For Cytoscape, it may end in .tsv, .csv,
        .sif or .graphml.
    overwrite
        Replace that file if it exists.
    """
    from ancut_tcga.runs import from_result

    print(from_result.export(result, to, out, overwrite).text)


COMMANDS: tuple[Callable[..., None], ...] = (score, compare, export)
