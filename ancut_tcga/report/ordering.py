"""Choosing and ordering what a picture has room for."""

import numpy as np
import pandas as pd


def evenly(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    return rows.iloc[np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)]


def alike_together(points: np.ndarray) -> np.ndarray:
    """An order of the rows in which neighbours are alike, by Ward's tree."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist

    if points.shape[1] == 1:
        return points[:, 0].argsort(kind="stable")
    return leaves_list(linkage(pdist(points), "ward"))
