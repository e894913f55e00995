import ast
import shutil
from dataclasses import dataclass, field
from importlib.util import resolve_name
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ancut_tcga
from ancut_tcga import Settings
from ancut_tcga.store import fingerprint as module
from ancut_tcga.store.fingerprint import fingerprint, part_of

PACKAGE = Path(ancut_tcga.__file__).parent
VERSIONS = {
    "parsing": module.parsing_version,
    "science": module.code_version,
    "report": module.report_version,
}


@dataclass
class Point:
    x: int
    note: str = field(default="", compare=False)


def distinct_values():
    frame = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], ["s1", "s2"], ["A", "B"])
    long = np.zeros(5000)
    return [
        *(None, "None", "", b"", 1, 1.0, True, "1", b"1", 0.1 + 0.2, 0.3, np.float32(1)),
        *([], (), {}, [[]], ["ab", "c"], ["a", "bc"], [["a"], "b"], [["a", "b"]], {"a"}, {"b"}),
        *({"a": 1}, {"a": 2}, {"b": 1}, Point(1), Point(2), Settings(), Settings(seed=1)),
        *(long, long.astype(np.int64), long.reshape(50, 100), np.insert(long[1:], 2500, 1e-300)),
        *(long.astype(object), np.insert(long[1:], 2500, 1).astype(object)),
        *(frame, frame.T, frame[::-1], frame + 1e-12, frame.rename(columns=str.lower)),
        *(frame.rename_axis("sample"), frame.A, frame.A.rename("B"), frame.assign(B=["x", "y"])),
    ]


def test_different_content_differs_and_equal_content_agrees():
    digests = list(map(fingerprint, distinct_values()))
    assert len(set(digests)) == len(digests)
    assert digests == list(map(fingerprint, distinct_values()))


def test_what_is_not_content_does_not_count():
    values = np.random.default_rng(0).normal(size=(6, 4))
    assert fingerprint(values) == fingerprint(np.asfortranarray(values))
    assert fingerprint(values[::2]) == fingerprint(values[::2].copy())
    assert fingerprint(Point(1, "here")) == fingerprint(Point(1, "there"))
    assert fingerprint({0, 8}) == fingerprint({8, 0})  # which iterate in different orders


@pytest.mark.parametrize("value", [Path("data.tsv"), len, object()])
def test_value_whose_content_is_unknown_is_refused(value):
    with pytest.raises(TypeError):
        fingerprint(value)


@pytest.fixture
def changed_by(tmp_path, monkeypatch):
    """Which versions an action changes, on a copy of the package."""

    def versions():
        for version in VERSIONS.values():
            version.cache_clear()
        return {name: version() for name, version in VERSIONS.items()}

    def changed(action, *arguments):
        before = versions()
        action(*arguments)
        return {name for name, version in versions().items() if version != before[name]}

    shutil.copytree(PACKAGE, "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(module, "_ROOT", tmp_path / "copy")
    yield changed
    for version in VERSIONS.values():
        version.cache_clear()


def add_a_space(name):
    path = Path("copy", name)
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write(" ")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("report/templates/page.css", {"report"}),
        ("report/page.py", {"report"}),
        ("cluster/search.py", {"science"}),
        ("analysis.py", {"science"}),
        ("new_layer/new.py", {"science"}),
        ("formats/matrix.py", {"parsing", "science"}),
        ("sources/data/programmes.tsv", {"parsing", "science"}),
        ("runs/job.py", set()),
        ("sources/data/README.md", set()),
        ("cluster/__pycache__/search.nbi", set()),
        ("cluster/.search.py.swp", set()),
    ],
)
def test_an_edit_changes_only_what_it_can_affect(changed_by, name, expected):
    assert changed_by(add_a_space, name) == expected


@pytest.mark.parametrize(
    ("library", "expected"),
    [("matplotlib", {"report"}), ("scipy", {"science"}), ("openpyxl", {"parsing", "science"})],
)
def test_so_does_an_upgrade(changed_by, monkeypatch, library, expected):
    assert changed_by(monkeypatch.setitem, module.package_versions(), library, "0") == expected


def test_every_source_file_is_in_a_version_or_shapes_nothing():
    sources = {str(x.relative_to(PACKAGE)) for x in PACKAGE.rglob("*.py")}
    sources |= {str(x.relative_to(PACKAGE)) for x in PACKAGE.glob("report/templates/**/[!.]*.*")}
    assert sources <= set(module._source_files())
    unversioned = {name.split("/")[0] for name in sources if part_of(name) == "operation"}
    assert unversioned == {"__init__.py", "result.py", "runs"}
    for paths in module._PATHS.values():
        assert [path for path in paths if not (PACKAGE / path).exists()] == []


def imports_of(name):
    """The package's files that one of them imports."""
    package = ".".join(["ancut_tcga", *Path(name).parent.parts])
    for node in ast.walk(ast.parse((PACKAGE / name).read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            parts = resolve_name("." * node.level + (node.module or ""), package).split(".")[1:]
            for found in (parts, *([*parts, alias.name] for alias in node.names)):
                if (PACKAGE / f"{'/'.join(found)}.py").exists():
                    yield f"{'/'.join(found)}.py"


def test_parsing_covers_whatever_caches_a_table_and_all_that_it_imports():
    imports = {x: set(imports_of(x)) for x in module._source_files() if x.endswith(".py")}
    parsing = {name for name in imports if part_of(name) == "parsing"}
    caching = {name for name in imports if "sources/parsed.py" in imports[name]}
    assert caching
    assert caching - parsing == set()
    # The settings take only the names of their choices from the clustering.
    assert set().union(*(imports[x] for x in parsing - {"settings.py"})) - parsing == set()
