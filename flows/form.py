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
_MATRIX = "The path of your expression matrix, on the machine that runs this dashboard."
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
    # Of a setting that is given twice, the later counts. "Copy to new run" keeps a program's
    # settings unseen, and adds the groups after them, at their defaults unless they are edited.
    defaults = Settings().model_dump()
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name in _GROUPS:
            values |= {x: chosen for x, chosen in value.items() if chosen != defaults.get(x)}
        elif not (name in _OPEN and value == _AUTO):
            values[name] = value
    return Settings().changed(**values)


def form_values(settings: Settings, without: Collection[str] = ()) -> dict[str, Any]:
    values = settings.model_dump() | {"alpha": str(settings.alpha)}
    values |= {name: _AUTO for name in _OPEN if name not in settings.model_fields_set}
    usual, groups = _layout(without)
    first = {name: values[name] for name in usual if values[name] != ""}  # it may be required
    return first | {group: {x: values[x] for x in names} for group, names in groups.items()}


def form_schema(without: Collection[str] = ()) -> dict[str, Any]:
    """The JSON schema by which the UI draws the form, and the server refuses a bad value."""
    plain = Settings.model_json_schema()["properties"]
    fields = {name: _field(name, schema) for name, schema in plain.items()}
    usual, groups = _layout(without)
    shown = {name: fields[name] for name in usual}
    shown |= {
        group: _group(group, _GROUPS[group][0], {name: fields[name] for name in names})
        for group, names in groups.items()
    }
    about = "The first few fields are all that most runs need, so you can scroll past the others."
    schema = _group("settings", about, shown)
    if _is_for_files(without):
        schema["required"] = ["expression"]
        schema["properties"]["expression"] |= {"minLength": 1, "description": _MATRIX}
        del schema["properties"]["expression"]["default"]
    # The UI does not draw these.
    schema["patternProperties"] = {f"^{x}$": plain[x] for x in plain if x not in shown}
    if "cohort" in without:
        schema["patternProperties"]["^cohort$"] = {"const": ""}
    elif "expression" in without:  # a matrix must not be merged with the cohort that is filled in
        schema |= {"if": _empty("expression"), "else": _empty("cohort")}
    return schema


def _is_for_files(without: Collection[str]) -> bool:
    return "cohort" in without and "expression" not in without


def _layout(without: Collection[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The fields that come first, and those of each group."""
    usual = [name for name in _USUAL if name not in without]
    if _is_for_files(without):  # no study brings the survival that the Cox screen needs
        usual.insert(1, "clinical")
    return usual, {x: [n for n in names if n not in usual] for x, (_, names) in _GROUPS.items()}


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
