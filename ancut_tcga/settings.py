"""Every setting, once: the command line, the TOML file, the UI form and the manifest read this."""

import difflib
import json
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from . import limits
from .errors import InputError

MAX_K = 100
BUILT_IN_REGULATORS = ("cna", "methylation", "mirna", "mutations")
GO_COLLECTIONS = ("go-mf", "go-cc")
BUILT_IN_GENE_SETS = ("hallmark", "reactome", *GO_COLLECTIONS)
_NO_REGULATOR = "none"

_Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_Upper = BeforeValidator(lambda value: value.strip().upper() if isinstance(value, str) else value)
_Text = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, Path) else v)]
# Lets the form take a number typed over the word, and not only under its own tab.
_WordOrNumber = WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "number"}]})
_OneOrMore = BeforeValidator(lambda v: [v] if isinstance(v, str | Path) else v)
_SampleType = Annotated[Literal["primary", "metastatic", "recurrent"], _Lower]
_BUILDS = {"grch37": "GRCh37", "hg19": "GRCh37", "grch38": "GRCh38", "hg38": "GRCh38"}
_Build = BeforeValidator(lambda value: _BUILDS.get(str(value), value))
_Collection = Annotated[
    _Text,
    AfterValidator(lambda x: x.strip().lower() if x.strip().lower() in BUILT_IN_GENE_SETS else x),
]
_Codes = Annotated[list[Annotated[str, _Upper]], _OneOrMore]

# "auto" stands for the preset's choice. A form submits every field, so an ordinary default could
# not be told from a choice that is meant to override the preset.
_PRESETS = {
    "default": {
        "transform": "ranks",
        "similarity": "correlation",
        "objective": "regularized",
        "search": "restarts",
    },
    "paper": {
        "transform": "none",
        "similarity": "euclidean",
        "objective": "published",
        "search": "annealing",
        "entry_column": "none",
    },
}
_PAPER_TYPES, _PAPER_FILTER = ["metastatic"], "RACE=WHITE"
_PATHS = ("expression", "gene_list", "gene_positions", "go_folder", "hgnc_file")


def _setting(default: Any, description: str, **checks: Any) -> Any:
    return Field(default, description=description, **checks)


class Settings(BaseModel):
    """What to analyse, and how.

    Each field is also a flag, a key of the TOML file and a keyword of `analyze`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    cohort: _Text = _setting(
        "", "A TCGA code such as SKCM, a cBioPortal study id, a study folder or archive, or demo."
    )
    preset: Annotated[Literal["default", "paper"], _Lower] = _setting(
        "default",
        "paper gives the published analysis. The preset decides the method's auto settings.",
    )
    k: Annotated[Literal["gap"] | Annotated[int, Field(ge=1, le=MAX_K)], _Lower, _WordOrNumber] = (
        _setting(
            "gap",
            "The number of clusters. gap lets the run choose the largest number that is stable.",
        )
    )
    top_genes: int = _setting(
        1000, "How many genes the screen keeps.", ge=10, le=limits.GENES_TO_CLUSTER
    )
    seed: int = _setting(0, "The seed of every random choice.", ge=0, lt=2**32)
    regulators: Annotated[list[str], _OneOrMore] = _setting(
        ["cna"],
        "What may explain expression: any of cna, methylation, mirna, mutations and NAME=FILE, "
        "or else none.",
        min_length=1,
    )
    gene_sets: Annotated[list[_Collection], _OneOrMore] = _setting(
        [], "Further collections to test: hallmark, reactome, go-mf, go-cc or a GMT file."
    )
    traits: Annotated[list[str], _OneOrMore] = _setting(
        [],
        "Clinical columns to test each cluster against, or none. "
        "By default: age, sex, stage, sample type and purity.",
    )

    family: Annotated[Literal["firehose", "pancancer", "gdc"], _Lower] = _setting(
        "firehose", "Which cBioPortal study a TCGA code stands for."
    )
    expression: _Text = _setting("", "Your own expression matrix, in place of a cohort.")
    clinical: Annotated[list[_Text], _OneOrMore] = _setting(
        [], "Your own clinical tables, by sample or by patient."
    )
    genome: Annotated[Literal["auto", "GRCh37", "GRCh38"], _Build, _Lower] = _setting(
        "auto", "The genome build of a segment file; auto reads it from the file's name."
    )
    gene_positions: _Text = _setting("", "Your own table of gene positions, for a segment file.")
    sample_types: Annotated[list[_SampleType], _OneOrMore] = _setting(
        [], "Keep these tumour types only."
    )
    where: Annotated[list[str], _OneOrMore] = _setting(
        [], "Clinical filters, such as RACE=WHITE|ASIAN or AGE>=50."
    )
    id_column: str = _setting("", "The clinical column of sample or patient IDs, if unusual.")
    gene_column: str = _setting("", "The column that names the genes, where several could.")
    orientation: Annotated[Literal["auto", "genes-in-rows", "genes-in-columns"], _Lower] = _setting(
        "auto", "Which way round a matrix is, where its IDs leave that open."
    )
    type_column: str = _setting("", "The clinical column that tells tumours from normal tissue.")
    event_value: Annotated[str, BeforeValidator(str)] = _setting(
        "", "The status that marks an event, if unusual; A|B for several. Any other is censored."
    )

    screen: Annotated[Literal["cox", "variance", "none"], _Lower] = _setting(
        "cox", "Rank genes by their link to survival or by their variance; none clusters them all."
    )
    gene_list: _Text = _setting("", "A file of genes to cluster, in place of the screen.")
    gene_filter: Annotated[Literal["auto", "go", "none"], _Lower] = _setting(
        "auto",
        "go keeps only genes with a GO biological process. auto is go, unless screen is none.",
    )
    endpoint: Annotated[Literal["OS", "DFS", "PFS", "DSS"], _Upper] = _setting(
        "OS", "Overall, disease-free, progression-free or disease-specific survival."
    )
    time_column: str = _setting("", "The clinical column of survival times, if unusual.")
    event_column: str = _setting("", "The clinical column of events (1) and censoring (0).")
    entry_column: str = _setting(
        "auto", "The clinical column of the time from diagnosis to sampling, or none."
    )
    time_unit: Annotated[Literal["auto", "days", "months", "years"], _Lower] = _setting(
        "auto", "The unit of the survival times; auto reads it from the column's name."
    )
    covariates: Annotated[list[str], _OneOrMore] = _setting(
        [], "Clinical columns to adjust the screen for: age, sex, ..."
    )
    regress_out: Annotated[list[str], _OneOrMore] = _setting(
        [], "Clinical columns to remove from expression and regulators before clustering."
    )
    transform: Annotated[Literal["auto", "ranks", "none"], _Lower] = _setting(
        "auto", "ranks turns each gene into normal scores, and none leaves the values as they are."
    )
    expression_scale: Annotated[Literal["auto", "counts", "log-counts", "normalized"], _Lower] = (
        _setting("auto", "Whether expression still holds the sequencing depth; auto measures it.")
    )

    go_release: str = _setting(
        "2026-08-05", "The Gene Ontology release, by date.", pattern=r"^\d{4}-\d\d-\d\d$"
    )
    evidence: _Codes = _setting([], "Use only these GO evidence codes.")
    exclude_evidence: _Codes = _setting([], "Leave out these GO evidence codes, such as IEA.")
    go_folder: _Text = _setting("", "A GO release downloaded by hand: go-basic.obo and the GAF.")
    hgnc_file: _Text = _setting("", "HGNC's complete set, downloaded by hand.")

    alpha: Annotated[Literal["cv"] | Annotated[float, Field(ge=0, le=1)], _Lower, _WordOrNumber] = (
        _setting(
            "cv", "The elastic net's mix, from 0 (ridge) to 1 (lasso), or cv to cross-validate it."
        )
    )
    similarity: Annotated[
        Literal["auto", "correlation", "euclidean", "absolute", "gaussian"], _Lower
    ] = _setting("auto", "How to measure the likeness of two genes. The paper uses euclidean.")
    objective: Annotated[Literal["auto", "regularized", "normalized", "published"], _Lower] = (
        _setting(
            "auto",
            "What the clustering minimizes. The paper uses published, which favours equal sizes.",
        )
    )
    search: Annotated[Literal["auto", "restarts", "annealing"], _Lower] = _setting(
        "auto", "How the best clusters are sought: from many starts, or by the paper's annealing."
    )
    annealing_steps: int = _setting(
        10_000, "The number of steps in the paper's annealing, which it calls B.", ge=1, le=10**7
    )
    annealing_coefficient: float = _setting(
        1000.0, "How quickly the paper's annealing cools, which it calls L.", gt=0, le=1e12
    )
    max_k: Annotated[
        Literal["auto"] | Annotated[int, Field(ge=2, le=MAX_K)], _Lower, _WordOrNumber
    ] = _setting("auto", "The largest K to try. auto is 10, or 100 for a whole transcriptome.")
    gap_references: int = _setting(
        50, "How many data sets without clusters the gap statistic compares with.", ge=2, le=1000
    )
    subsamples: int = _setting(
        20,
        "How many random halves of the patients measure stability. "
        "0 skips all that the choice of K does not need.",
        ge=0,
        le=1000,
    )
    permutations: int = _setting(
        199,
        "How many shuffles test the prediction of survival. 0 skips that test.",
        ge=0,
        le=10_000,
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = list(self.regulator_files)
        if _NO_REGULATOR in names:
            raise ValueError("the regulator none stands alone, without a file")
        if names and len(names) < len(self.regulators):
            raise ValueError("a regulator is named twice")
        for name, file in self.regulator_files.items():
            if not name or name == "expression" or not (file or name in BUILT_IN_REGULATORS):
                choices = ", ".join(BUILT_IN_REGULATORS)
                raise ValueError(f"unknown regulator {name!r}; use {choices} or NAME=FILE")
        if self.covariates and not self.needs_survival:
            raise ValueError("covariates adjust the Cox screen; without it, use regress_out")
        return self

    @property
    def regulator_files(self) -> dict[str, str]:
        """Each regulator's file by name; empty for one that the study or Xena provides."""
        if [regulator.strip().lower() for regulator in self.regulators] == [_NO_REGULATOR]:
            return {}
        parts = (regulator.partition("=") for regulator in self.regulators)
        return {name.strip().lower(): file.strip() for name, _, file in parts}

    @property
    def needs_survival(self) -> bool:
        return self.screen == "cox" and not self.gene_list

    @property
    def leaves_survival_open(self) -> bool:
        """Whether they ask for a Cox screen of overall survival by default, and not by choice."""
        named = {"endpoint", "screen"} & self.model_fields_set
        columns = self.time_column or self.event_column or self.event_value
        return self.needs_survival and not (named or columns or self.preset == "paper")

    @property
    def named_traits(self) -> list[str] | None:
        """The columns to test the clusters against, or None for the usual ones that exist."""
        if [trait.strip().lower() for trait in self.traits] == ["none"]:
            return []
        return self.traits or None

    @property
    def takes_every_gene(self) -> bool:
        return self.screen == "none" and not self.gene_list

    @property
    def scales(self) -> bool:
        """Whether, once resolved, they ask for the method that can take a whole transcriptome."""
        method = self.objective, self.similarity, self.search
        return self.preset != "paper" and method == limits.SCALING_METHOD

    @property
    def filters_by_go(self) -> bool:
        return self.gene_filter == "go" or (
            self.gene_filter == "auto" and not self.takes_every_gene
        )

    @property
    def wants_z_scores(self) -> bool:
        """The variance screen needs a study's unscaled profile, whatever the transform."""
        return self.transform == "none" and (self.screen != "variance" or bool(self.gene_list))

    def resolved(self) -> "Settings":
        """These settings with the preset's choices filled in."""
        chosen: dict[str, Any] = {
            name: value
            for name, value in _PRESETS[self.preset].items()
            if getattr(self, name) == "auto"
        }
        if self.preset == "paper":
            chosen["sample_types"] = self.sample_types or _PAPER_TYPES
            names_race = any(text.strip().upper().startswith("RACE") for text in self.where)
            chosen["where"] = self.where if names_race else [*self.where, _PAPER_FILTER]
        return self.model_copy(update=chosen)

    def _without_preset(self) -> dict[str, Any]:
        """The values, less those that the preset filled in if these settings are resolved."""
        values = self.model_dump()
        if self != self.resolved():
            return values
        values |= {
            name: "auto" for name, value in _PRESETS[self.preset].items() if values[name] == value
        }
        if self.preset == "paper":
            values["where"] = [text for text in self.where if text != _PAPER_FILTER]
            if self.sample_types == _PAPER_TYPES:
                values["sample_types"] = []
        return values

    def anchored(self, folder: Path) -> "Settings":
        """These settings with relative paths made absolute, starting from `folder`."""

        def anchor(path: str) -> str:
            return path and str(folder.absolute() / Path(path).expanduser())

        paths: dict[str, Any] = {name: anchor(getattr(self, name)) for name in _PATHS}
        paths["clinical"] = [anchor(path) for path in self.clinical]
        paths["gene_sets"] = [x if x in BUILT_IN_GENE_SETS else anchor(x) for x in self.gene_sets]
        paths["regulators"] = [
            f"{name}={anchor(file)}" if file else name
            for name, file in self.regulator_files.items()
        ] or [_NO_REGULATOR]
        if is_local_study(anchor(self.cohort)):
            paths["cohort"] = anchor(self.cohort)
        return self.model_copy(update=paths)

    def changed(self, **changes: Any) -> "Settings":
        """A copy with some settings changed, or an `InputError` that names the bad one."""
        # A result's settings hold its preset's choices, which must make way for another preset's.
        same_preset = str(changes.get("preset", self.preset)).strip().lower() == self.preset
        values = self.model_dump() if same_preset else self._without_preset()
        try:
            checked = Settings.model_validate(values | changes)
        except ValidationError as error:
            raise InputError(explain(error)) from None
        return Settings.model_construct(self.model_fields_set | set(changes), **dict(checked))

    @classmethod
    def read(cls, file: str | Path) -> "Settings":
        """Read a TOML file, or the manifest.json of a result. Paths start from its folder."""
        path = Path(file)
        try:
            text = path.read_text(encoding="utf-8-sig")
            values = json.loads(text)["settings"] if path.suffix == ".json" else tomllib.loads(text)
            named = {name.lower().replace("-", "_"): value for name, value in values.items()}
            return cls().changed(**named).anchored(path.parent)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"Cannot use the settings in {path}: {error}") from None


def is_local_study(path: str) -> bool:
    """Whether `path` is an archive or a study folder, and not, say, a result named SKCM."""
    return bool(path) and (Path(path).is_file() or any(Path(path).glob("meta_*.txt")))


def explain(error: ValidationError) -> str:
    problem = error.errors()[-1]
    if not problem["loc"]:
        return f"Bad settings: {problem['msg'].removeprefix('Value error, ')}."
    name = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        near = difflib.get_close_matches(name, Settings.model_fields, 1)
        return f"Unknown setting {name!r}." + (f" Did you mean {near[0]}?" if near else "")
    return f"Bad setting {name} = {problem['input']!r}: {problem['msg']}."
