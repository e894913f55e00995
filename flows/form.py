"""The UI's form of the settings: the usual ones first, and the others in groups.

A group is only a way to show them. Programs can give any setting directly, by its own name.
"""

from collections.abc import Collection
from typing import Any

from ancut_tcga.settings import MAX_K, Settings
from ancut_tcga.sources import tcga

_USUAL = ("cohort", "expression", "k", "top_genes", "regulators", "screen", "endpoint", "preset")
_GROUPS = {
    "samples": (
        "What is known of the samples, and which of them to use.",
        ("clinical", "family", "sample_types", "where", "type_column"),
    ),
    "genes": (
        "Which genes to cluster, and how to prepare them.",
        ("gene_list", "gene_filter", "covariates", "regress_out", "transform", "expression_scale"),
    ),
    "interpretation": (
        "What to test the clusters against.",
        (
            *("gene_sets", "traits", "go_release", "evidence", "exclude_evidence"),
            *("go_folder", "hgnc_file"),
        ),
    ),
    "survival_columns": (
        "Needed only where the clinical table's headings are unusual.",
        ("time_column", "event_column", "event_value", "entry_column", "time_unit"),
    ),
    "file_layout": (
        "Needed only where a message asks for one of these.",
        ("id_column", "gene_column", "orientation", "genome", "gene_positions"),
    ),
    "method": (
        "How the clusters are found and checked. The defaults suit most cohorts.",
        (
            *("seed", "max_k", "gap_references", "subsamples", "permutations", "alpha"),
            *("similarity", "objective", "search", "annealing_steps", "annealing_coefficient"),
        ),
    ),
}
# A form submits every field, so these need a value that stands for no choice.
_OPEN = {
    "screen": "auto is cox; in a batch or a schedule, variance if no endpoint has enough events.",
    "endpoint": "auto is OS; in a batch or a schedule, the next one if there are too few deaths.",
}
_AUTO = "auto"
# The UI shows a choice between a word and a number as tabs that are named after Python's types.
_WORD_OR_NUMBER: dict[str, list[Any]] = {
    "k": ["gap", *range(1, MAX_K + 1)],
    "max_k": ["auto", *range(2, MAX_K + 1)],
}
_ALPHA = {"type": "string", "pattern": r"^(cv|0|1|1\.0*|0?\.[0-9]+)$"}


def settings_from(given: Settings | dict[str, Any]) -> Settings:
    """The settings that a form or a program has sent, or an `InputError` that names the bad one."""
    if isinstance(given, Settings):
        return given
    grouped = {name: value for group in _GROUPS for name, value in given.get(group, {}).items()}
    direct = {
        name: value
        for name, value in given.items()
        if name not in _GROUPS and not (name in _OPEN and value == _AUTO)
    }
    return Settings().changed(**grouped | direct)


def form_values(settings: Settings, without: Collection[str] = ()) -> dict[str, Any]:
    values = settings.model_dump() | {"alpha": str(settings.alpha)}
    values |= {name: _AUTO for name in _OPEN if name not in settings.model_fields_set}
    usual = {name: values[name] for name in _USUAL if name not in without}
    return usual | {group: {x: values[x] for x in names} for group, (_, names) in _GROUPS.items()}


def form_schema(without: Collection[str] = ()) -> dict[str, Any]:
    """The JSON schema by which the UI draws the form, and the server refuses a bad value."""
    plain = Settings.model_json_schema()["properties"]
    fields = {name: _field(name, schema) for name, schema in plain.items()}
    shown = {name: fields[name] for name in _USUAL if name not in without}
    shown |= {
        group: _group(group, about, {name: fields[name] for name in names})
        for group, (about, names) in _GROUPS.items()
    }
    about = "What to analyse. The first few fields are all that most runs need."
    schema = _group("settings", about, shown)
    # The UI does not draw these.
    schema["patternProperties"] = {f"^{x}$": plain[x] for x in plain if x not in shown}
    if "cohort" in without:
        schema["patternProperties"]["^cohort$"] = {"const": ""}
    elif "expression" in without:  # a matrix must not be merged with the cohort that is filled in
        schema |= {"if": _empty("expression"), "else": _empty("cohort")}
    return schema


def _empty(name: str) -> dict[str, Any]:
    return {"properties": {name: {"const": ""}}}


def label(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").title()


def _field(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    untyped = {key: value for key, value in schema.items() if key != "anyOf"}
    if name in _WORD_OR_NUMBER:
        return untyped | {"enum": _WORD_OR_NUMBER[name]}
    if name == "alpha":
        return untyped | _ALPHA
    if name in _OPEN:
        about = f"{schema['description']} {_OPEN[name]}"
        return schema | {"enum": [_AUTO, *schema["enum"]], "default": _AUTO, "description": about}
    if name == "cohort":
        return schema | {"description": f"{schema['description']} {tcga_codes()}"}
    return schema


def tcga_codes() -> str:
    return f"The TCGA codes are {', '.join(tcga.CANCERS)}."


def _group(name: str, about: str, fields: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "title": label(name),
        "description": about,
        "properties": {x: field | {"position": at} for at, (x, field) in enumerate(fields.items())},
        "additionalProperties": False,
    }
