"""The manual against the code: its reference, its settings, its links and its citation."""

import inspect
import re
import tomllib
from functools import cached_property
from pathlib import Path

import pytest

import ancut_tcga
from ancut_tcga import ANCut, Settings
from ancut_tcga.downstream.outcomes import Comparison, Validation
from support import planted

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = {name: getattr(ancut_tcga, name) for name in ancut_tcga.__all__} | {
    "Validation": Validation,
    "Comparison": Comparison,
}
# These serve the package's own stages, and are no promise to users.
INTERNAL = {
    "Settings": {
        *("anchored", "filters_by_go", "leaves_survival_open", "named_traits", "needs_survival"),
        *("regulator_files", "scales", "takes_every_gene", "wants_z_scores"),
    },
    "ANCut": {"set_fit_request", "set_transform_request"},  # scikit-learn adds them
}


def section(page: str, heading: str) -> str:
    """On one line, since a long signature is wrapped."""
    _, found, rest = (ROOT / "docs" / page).read_text().partition(f"\n## {heading}\n")
    assert found, f"{page} has no section {heading}"
    return " ".join(rest.partition("\n## ")[0].split())


def own_members(public: type) -> dict[str, object]:
    """Its public methods and properties, less those that it inherits from a library."""
    ours = [base for base in public.__mro__ if base.__module__.startswith("ancut_tcga")]
    kinds = (property, cached_property, classmethod)
    return {
        name: getattr(public, name)
        for base in ours
        for name, member in vars(base).items()
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, kinds))
    }


def check_call(name: str, function: object, text: str) -> None:
    """The text has its signature, with the defaults, and names each parameter once more."""
    parameters = [
        x.replace(annotation=x.empty)
        for x in inspect.signature(function).parameters.values()
        if x.name != "self"
    ]
    signature = str(inspect.Signature(parameters)).replace(", /", "")
    assert f"{name}{signature}`" in text
    explained_above = {"offline"}
    assert [
        x.name for x in parameters if x.name not in explained_above and f"`{x.name}`" not in text
    ] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_the_reference_has_every_public_name_and_parameter(name):
    public, text = PUBLIC[name], section("api.md", f"`{name}`")
    if inspect.isfunction(public) or public is ANCut:
        check_call(name, public, text)
    members = own_members(public) if inspect.isclass(public) else {}
    for member in members.keys() - INTERNAL.get(name, set()):
        if callable(members[member]):
            check_call(member, members[member], text)
        else:
            assert f"`{member}`" in text


def test_the_reference_has_every_fitted_attribute():
    data = planted()
    model = ANCut(3, alpha=0, random_state=0).fit(data.expression, data.regulators)
    fitted, text = [x for x in vars(model) if x.endswith("_")], section("api.md", "`ANCut`")
    assert "labels_" in fitted
    assert [name for name in fitted if f"`{name}`" not in text] == []


def test_every_setting_is_listed_with_the_default_that_it_has():
    rows = re.findall(r"^\| (`\w+`.*?) \|(.*?)\|", (ROOT / "docs" / "usage.md").read_text(), re.M)
    listed = {
        name: default.strip(" `") for names, default in rows for name in re.findall(r"\w+", names)
    }
    assert listed.keys() == Settings.model_fields.keys()
    for name, default in dict(Settings()).items():
        text = ", ".join(default) if isinstance(default, list) else str(default)
        assert (listed[name] or "auto") == (text or "auto"), name


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [x.name for x in PAGES[2:] if f"(docs/{x.name}" not in readme] == []


def test_the_citation_is_of_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
