"""Cytobands: where genes lie."""

import pandas as pd

CHROMOSOMES = [*map(str, range(1, 23)), "X", "Y"]


def parse_locations(locations: pd.Series) -> pd.DataFrame:
    """chromosome, arm, band and position, which rises from the tip of p to the tip of q."""
    codes, distinct = pd.factorize(locations.fillna("").astype(str))
    parts = pd.Series(distinct).str.extract(r"^(\d+|X|Y)([pq])(\d+(?:\.\d+)?)?")
    band = parts[2].astype(float).fillna(10)
    parsed = pd.DataFrame(
        {
            "chromosome": parts[0].fillna(""),
            "arm": (parts[0] + parts[1]).fillna(""),
            "band": (parts[1] + parts[2].fillna("")).fillna(""),
            "position": band.where(parts[1] == "q", -band),
        }
    )
    return parsed.take(codes).set_axis(locations.index)
