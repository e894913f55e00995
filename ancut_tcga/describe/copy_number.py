"""Copy number made comparable between samples, at the scale of arms, bands and genes.

Immune and stromal cells dilute all of a sample's alterations at once, and genome doubling scales
them all. Left in, that makes every common alteration a regulator of whatever follows purity.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from ..cohort.impute import fill_with_means
from ..numeric.columns import residuals, standardize
from ..study.genome import parse_locations
from .forward_selection import Candidates, Confounders

# Under this share of the cohort's median amplitude, scaling up would only magnify noise.
_AMPLITUDE_FLOOR = 0.25
# With fewer, a sample's amplitude cannot be told from its alterations.
MIN_CHROMOSOMES = 5
# Their copy number follows the patient's sex, and each platform gives it a baseline of its own.
_SEX_CHROMOSOMES = ("X", "Y")


@dataclass(frozen=True)
class Genome:
    candidates: Candidates  # the genes, in their order, then the bands and the arms
    places: pd.DataFrame  # per candidate: scale, chromosome, arm, band; a gene's name and position


def genome_of(assay: pd.DataFrame, locations: pd.Series) -> Genome | None:
    """None if every gene of `assay` is on a sex chromosome."""
    places = parse_locations(locations.reindex(assay.columns)).assign(name=assay.columns)
    autosomal = ~places.chromosome.isin(_SEX_CHROMOSOMES).to_numpy()
    if not autosomal.any():
        return None
    values = fill_with_means(assay.to_numpy(np.float32).compress(autosomal, axis=1))
    return _genome_candidates(values, places[autosomal].reset_index(drop=True))


def band_correlations(
    genome: Genome, scores: np.ndarray, removed: np.ndarray | None
) -> pd.DataFrame:
    """Each cluster's score against each cytoband's scaled copy number, along the genome."""
    bands = genome.places[(genome.places.scale == "band") & (genome.places.band.str.len() > 1)]
    position = parse_locations(bands.chromosome + bands.band).position
    bands = bands.iloc[np.lexsort([position, bands.chromosome.astype(int)])]
    copies = residuals(genome.candidates.values[:, bands.index].astype(float), removed)
    r = residuals(scores, removed).T @ copies / (len(scores) - 1)
    places = bands[["chromosome", "band"]]
    return pd.concat([places.assign(cluster=at, r=row) for at, row in enumerate(r, start=1)])


def band_span(places: pd.DataFrame) -> str:
    """Of genes on one chromosome, such as 8q11.21-q24.3."""
    bands = places.sort_values("position").band
    first, last = bands.iloc[0], bands.iloc[-1]
    return places.chromosome.iloc[0] + (first if first == last else f"{first}-{last}")


def _genome_candidates(values: np.ndarray, places: pd.DataFrame) -> Genome:
    """`values` is samples x genes, without missing values, and `places` has a row per gene."""
    located = places.chromosome != ""
    band_places, bands = _means(values, places[located], ["chromosome", "arm", "band"])
    arm_places, arms = _means(values, places[located], ["chromosome", "arm"])
    scales = {"gene": places, "band": band_places, "arm": arm_places}
    every_place = pd.concat([x.assign(scale=name) for name, x in scales.items()], ignore_index=True)
    every_value = np.hstack([values, bands, arms])
    # Each scale gets an equal share of the error, so that genes do not drown the few arms.
    tests = every_place.groupby("scale").scale.transform("size") * every_place.scale.nunique()

    chromosomes = band_places.chromosome.to_numpy()
    if len(set(chromosomes)) < MIN_CHROMOSOMES:
        return Genome(Candidates(standardize(every_value), tests.to_numpy()), every_place)
    baseline = np.median(bands, axis=1, keepdims=True)
    heights = np.abs(bands - baseline)
    names = pd.Index(["", *sorted(set(chromosomes))])
    # The first column is of the whole genome, and each further one leaves out a chromosome.
    selections = [chromosomes != name for name in names]
    amplitudes = typical_heights(heights, selections)
    floor = _AMPLITUDE_FLOOR * np.median(amplitudes[:, 0]) or amplitudes.max() or 1.0
    scaled = every_value - baseline
    scaled /= np.maximum(amplitudes[:, :1], floor)
    # Dilution does not lower discrete calls, but hides some of them, which the spread shows.
    spreads = np.sqrt(heights**2 @ np.array(selections, heights.dtype).T)
    elsewhere = np.maximum(names.get_indexer(every_place.chromosome), 0)
    confounders = Confounders(np.hstack([amplitudes, spreads]), [elsewhere, len(names) + elsewhere])
    for form in (scaled, every_value):
        standardize(form, in_place=True)
    return Genome(Candidates(scaled, tests.to_numpy(), every_value, confounders), every_place)


def typical_heights(heights: np.ndarray, selections: list[np.ndarray]) -> np.ndarray:
    """Per sample and selection of bands, the median of the heights, weighted by their squares.

    Unlike the spread, it follows how tall a sample's alterations are, and not how many it has.
    """
    order = np.argsort(heights, axis=1)
    rising, samples = np.take_along_axis(heights, order, axis=1), np.arange(len(heights))
    medians = []
    for selected in selections:
        weight_below = np.cumsum(rising**2 * selected[order], axis=1)
        medians.append(rising[samples, (weight_below < weight_below[:, -1:] / 2).sum(axis=1)])
    return np.column_stack(medians)


def _means(
    values: np.ndarray, places: pd.DataFrame, keys: list[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """Each group's keys, and samples x groups. The index of `places` gives each gene's column."""
    groups = places.groupby(keys)
    sizes, number = groups.size(), groups.ngroup().to_numpy()
    weights = (1 / sizes.to_numpy()[number]).astype(values.dtype)
    averaging = sparse.csc_array((weights, (places.index, number)), (values.shape[1], len(sizes)))
    return sizes.index.to_frame(index=False), values @ averaging
