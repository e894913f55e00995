"""Which of a cBioPortal study's files to read, going by its meta files."""

from dataclasses import dataclass

_RSEM, _TPM, _FPKM = "rna_seq_v2_mrna", "mrna_seq_tpm", "mrna_seq_fpkm"
_Z_SCORES = (f"{_RSEM}_median_zscores", f"{_RSEM}_median_all_sample_zscores", f"{_TPM}_zscores")
_EXPRESSION = ("CONTINUOUS", "Z-SCORE")

# Per role: the alteration type, the data types (best first) and the stable ids (best first).
# Other stable ids come after these, which serves studies outside TCGA.
ROLES = {
    "expression": ("MRNA_EXPRESSION", _EXPRESSION, (_RSEM, _TPM, _FPKM, *_Z_SCORES)),
    "z-scores": ("MRNA_EXPRESSION", _EXPRESSION[::-1], (*_Z_SCORES, _RSEM, _TPM, _FPKM)),
    "cna": ("COPY_NUMBER_ALTERATION", ("CONTINUOUS", "LOG2-VALUE", "DISCRETE"), ()),
    "methylation": ("METHYLATION", ("CONTINUOUS",), ("methylation_hm450", "methylation_hm27")),
    "mutations": ("MUTATION_EXTENDED", ("MAF",), ("mutations",)),
    "patients": ("CLINICAL", ("PATIENT_ATTRIBUTES",), ()),
    "samples": ("CLINICAL", ("SAMPLE_ATTRIBUTES",), ()),
}
# The roles with files that are kept only for a run that asks for them: the MAF, which can be a
# gigabyte, and every methylation platform but the first.
ON_REQUEST = ("methylation", "mutations")
SEQUENCED_CASES = "case_lists/cases_sequenced.txt"


@dataclass(frozen=True)
class Profile:
    file: str
    stable_id: str
    datatype: str

    @property
    def file_name(self) -> str:
        return self.file.rpartition("/")[2]


def is_meta_file(name: str) -> bool:
    return name.startswith("meta_") and name.endswith(".txt")


def parse_meta(content: bytes) -> dict[str, str]:
    # Descriptions may hold any bytes; the keys that matter are ASCII.
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    return {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}


def choose_profile(metas: list[dict[str, str]], role: str) -> Profile | None:
    return next(iter(choose_platforms(metas, role)), None)


def choose_platforms(metas: list[dict[str, str]], role: str) -> list[Profile]:
    """The best profile; and for methylation the others too, as they may cover more patients."""
    alteration, datatypes, stable_ids = ROLES[role]

    def rank(profile: Profile) -> tuple[int, int, bool, str]:
        known = (*stable_ids, profile.stable_id).index(profile.stable_id)
        return known, datatypes.index(profile.datatype), "supp" in profile.file, profile.file

    profiles = [
        Profile(meta["data_filename"], meta.get("stable_id", "").lower(), meta["datatype"].upper())
        for meta in metas
        if meta.get("genetic_alteration_type", "").upper() == alteration
        and meta.get("datatype", "").upper() in datatypes
        and meta.get("data_filename")
    ]
    # miRNA and normal-tissue profiles are typed as mRNA too.
    usable = [p for p in profiles if "mirna" not in p.stable_id and "normals" not in p.stable_id]
    ranked = sorted(usable, key=rank)
    return ranked if role == "methylation" else ranked[:1]
