"""Messages for someone at the UI, who has fields where the command line has flags."""

import re

from ancut_tcga.runs.options import BatchOptions, RunOptions
from ancut_tcga.settings import Settings

from .form import label

_FIELDS = {*Settings.model_fields, *RunOptions.model_fields, *BatchOptions.model_fields}
_VALUES = "|".join(
    value
    for field in Settings.model_json_schema()["properties"].values()
    for value in field.get("enum", ())
)
_FLAG = re.compile(
    rf"(?<![^\s(])(?P<verb>[Pp]ass )?--(?P<name>[a-z-]+)"
    rf"(?: (?P<value>\d+|\w+=FILE|FILE|{_VALUES})(?![\w-]))?"
)
_COMMANDS = {
    "`ancut-tcga cohorts` lists": "The form lists",
    "pass the file: ancut-tcga run ": 'give its path as "Cohort": ',
}


def in_form_words(message: str) -> str:
    for command, words in _COMMANDS.items():
        message = message.replace(command, words)
    return " ".join(_FLAG.sub(_as_field, message).splitlines())


def _as_field(flag: re.Match[str]) -> str:
    name = "regulators" if flag["name"] == "regulator" else flag["name"].replace("-", "_")
    if name not in _FIELDS:
        return flag[0]
    verb = {"Pass ": "Set ", "pass ": "set ", None: ""}[flag["verb"]]
    if flag["value"] in (None, "FILE"):
        return f'{verb}"{label(name)}"'
    return f'{verb}"{label(name)}" {"to" if verb else "="} {flag["value"]}'
