import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OURS = {"ancut_tcga", "ancut_tcga_flows", *(path.stem for path in ROOT.glob("tests/*.py"))}
PREFECTS_DOCUMENTED = {
    *("", "artifacts", "cache_policies", "client.schemas.filters", "exceptions", "runtime"),
    *("client.schemas.actions", "settings", "states", "task_runners", "variables"),
}


def imported_by(*paths):
    modules = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    return modules


def test_whatever_is_imported_is_declared_with_a_lower_bound():
    extras = PROJECT["optional-dependencies"]
    product = [*PROJECT["dependencies"], *extras["dask"], *extras["anndata"]]
    providers = packages_distributions()
    for folder, requirements in {
        "ancut_tcga": product,
        "flows": product,
        "tests": [*product, *extras["test"]],
    }.items():
        declared = {text.partition(">=")[0] for text in requirements if ">=" in text}
        packages = {name.split(".")[0] for name in imported_by(*(ROOT / folder).rglob("*.py"))}
        for package in packages - OURS - sys.stdlib_module_names:
            names = {re.sub("[_.]", "-", x.lower()) for x in providers.get(package, [package])}
            assert names & declared, f"{folder} imports {package}"


def test_prefects_internals_are_used_in_one_module():
    others = [path for path in ROOT.glob("flows/*.py") if path.name != "prefect_internals.py"]
    modules = [name.partition(".") for name in imported_by(*others)]
    assert {rest for package, _, rest in modules if package == "prefect"} <= PREFECTS_DOCUMENTED
