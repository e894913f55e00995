"""TCGA's cancer types, and the cBioPortal studies that hold them."""

import difflib
from collections.abc import Iterable

CANCERS = {
    "ACC": "Adrenocortical carcinoma",
    "BLCA": "Bladder urothelial carcinoma",
    "BRCA": "Breast invasive carcinoma",
    "CESC": "Cervical carcinoma",
    "CHOL": "Cholangiocarcinoma",
    "COAD": "Colon adenocarcinoma",
    "DLBC": "Diffuse large B-cell lymphoma",
    "ESCA": "Esophageal carcinoma",
    "GBM": "Glioblastoma",
    "HNSC": "Head and neck squamous cell carcinoma",
    "KICH": "Kidney chromophobe",
    "KIRC": "Kidney clear cell carcinoma",
    "KIRP": "Kidney papillary cell carcinoma",
    "LAML": "Acute myeloid leukemia",
    "LGG": "Lower grade glioma",
    "LIHC": "Liver hepatocellular carcinoma",
    "LUAD": "Lung adenocarcinoma",
    "LUSC": "Lung squamous cell carcinoma",
    "MESO": "Mesothelioma",
    "OV": "Ovarian serous cystadenocarcinoma",
    "PAAD": "Pancreatic adenocarcinoma",
    "PCPG": "Pheochromocytoma and paraganglioma",
    "PRAD": "Prostate adenocarcinoma",
    "READ": "Rectum adenocarcinoma",
    "SARC": "Sarcoma",
    "SKCM": "Skin cutaneous melanoma",
    "STAD": "Stomach adenocarcinoma",
    "TGCT": "Testicular germ cell tumours",
    "THCA": "Thyroid carcinoma",
    "THYM": "Thymoma",
    "UCEC": "Uterine corpus endometrial carcinoma",
    "UCS": "Uterine carcinosarcoma",
    "UVM": "Uveal melanoma",
}
FAMILIES = {"firehose": "_tcga", "pancancer": "_tcga_pan_can_atlas_2018", "gdc": "_tcga_gdc"}
COLORECTAL = ("COAD", "READ")
_GDC_STEMS = {
    **{"DLBC": "dlbclnos", "KICH": "chrcc", "KIRC": "ccrcc", "KIRP": "prcc", "LAML": "aml"},
    **{"LGG": "difg", "LIHC": "hcc", "MESO": "plmeso", "OV": "hgsoc", "PCPG": "mnet"},
    **{"SARC": "soft_tissue", "TGCT": "nsgct", "THCA": "thpa", "UVM": "um"},
}


def code_of(cohort: str) -> str | None:
    """The TCGA code that `cohort` spells, in any letter case and with or without TCGA-."""
    code = cohort.strip().upper().removeprefix("TCGA-")
    return code if code in CANCERS else None


def expand(cohorts: Iterable[str]) -> list[str]:
    """Each cohort once, with `all` spelled out."""
    named = (x for name in cohorts for x in (CANCERS if name.lower() == "all" else [name]))
    return list(dict.fromkeys(code_of(name) or name for name in named))


def study_id(code: str, family: str) -> str:
    if family == "gdc":
        return _GDC_STEMS.get(code, code.lower()) + FAMILIES[family]
    return ("coadread" if code in COLORECTAL else code.lower()) + FAMILIES[family]


def codes_in(study: str) -> list[str]:
    return [code for code in CANCERS if any(study_id(code, f) == study for f in FAMILIES)]


def suggestion(cohort: str) -> str:
    text = cohort.strip().lower()
    named = [code for code, name in CANCERS.items() if len(text) > 3 and text in name.lower()]
    studies = [study_id(code, family) for code in CANCERS for family in FAMILIES]
    near = named or difflib.get_close_matches(text.upper(), CANCERS, 2, 0.7)
    near = near or difflib.get_close_matches(text, studies, 1, 0.8)
    hint = f"Did you mean {' or '.join(near)}? " if near and text not in studies else ""
    return hint + "`ancut-tcga cohorts` lists the TCGA codes."
