"""The flags and forms of the commands that start from a saved result."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from ..settings import Settings
from ..sources.score_settings import SCORE_SETTINGS

Format = Literal["xlsx", "h5ad", "cytoscape"]
_OWN_FIELDS: dict[str, Any] = {
    "endpoint": (
        Annotated[
            Literal["auto", "OS", "DFS", "PFS", "DSS"],
            BeforeValidator(lambda x: "auto" if str(x).lower() == "auto" else str(x).upper()),
        ],
        Field("auto", description="The survival to test; auto is the result's endpoint."),
    ),
    "regress_out": (
        list[str],
        Field(
            [], description="Clinical columns to remove first, or none; by default, the result's."
        ),
    ),
}
_RUN_FIELDS: dict[str, Any] = {
    name: (Settings.model_fields[name].annotation, Settings.model_fields[name])
    for name in SCORE_SETTINGS
}
Patients: Any = create_model(
    "Patients",
    __doc__="The patients to score, and how to read their files.",
    __config__=ConfigDict(extra="forbid", frozen=True),
    **_RUN_FIELDS | _OWN_FIELDS,
)


class ScoreOptions(BaseModel):
    """Where the scores and their report go."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    out: str = Field(default="", description="The folder to write; by default, one in results/.")
    overwrite: bool = Field(
        default=False, description="Replace earlier scores there, and keep your own files."
    )
    offline: bool = Field(default=False, description="Use cached sources without asking the sites.")
