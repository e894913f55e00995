"""Simulated stand-ins for TCGA's studies, with as few deaths as the real ones have."""

import numpy as np

from ancut_tcga.sources import tcga
from support import small_archive, small_cohort

# Among patients with expression and copy number. Every other cohort has more than ten.
FEW_DEATHS = {"TGCT": 4, "PCPG": 6, "DLBC": 9, "THYM": 9, "KICH": 9, "PRAD": 9}
RELAPSES = {"TGCT": 35, "PCPG": 7, "DLBC": 12, "PRAD": 60}  # simulated; the others lack DFS


def study_with(identifier, seed=0, **events):
    """An archive with that many events of each endpoint that is named."""
    patients = small_cohort(seed).patients.copy()
    row = np.arange(len(patients))
    for endpoint, count in events.items():
        words = ("1:DECEASED", "0:LIVING") if endpoint == "OS" else ("1:Event", "0:Censored")
        # The first few patients have no survival time.
        patients[f"{endpoint}_STATUS"] = np.where((row >= 5) & (row < 5 + count), *words)
        patients[f"{endpoint}_MONTHS"] = patients.OS_MONTHS
    if identifier.startswith("coadread"):
        patients["TUMOR_TISSUE_SITE"] = np.where(row % 2, "Colon", "Rectum")
    return small_archive(identifier, seed, patients=patients)


def all_studies():
    """By their paths on the site."""
    files = {}
    for seed, code in enumerate(tcga.CANCERS):
        counts = {"OS": FEW_DEATHS.get(code), "DFS": RELAPSES.get(code)}
        events = {endpoint: count for endpoint, count in counts.items() if count}
        study = tcga.study_id(code, "firehose")
        files[f"/datahub/{study}.tar.gz"] = study_with(study, seed, **events)
    return files
