"""What to say of a result that an earlier version of the method made."""

from ..record.manifest import METHOD_VERSION, Manifest

_CHANGES = (
    "The direction that the survival screen selects on is now removed before anything is tested, "
    "and by default before the genes are clustered.",
    "By default, K is now the largest at which every cluster is stable, and 1 if there is none.",
    "Regions now come from the whole genome, allow for each sample's amplitude, and are each "
    "given the others.",
    "Hubs are now core genes, and a name is a specific process or else the cluster's hubs.",
    "A gene's own copy number is now fitted before its other regulators, and among over 2,500 "
    "genes it is the only one.",
    "Whether expression holds the sequencing depth is now measured from the samples' levels.",
)


def is_earlier(manifest: Manifest) -> bool:
    return manifest.method_version < METHOD_VERSION


def earlier_method_cautions(manifest: Manifest) -> list[str]:
    if not is_earlier(manifest):
        return []
    return [
        "An earlier version of the method made this result. It could find stable clusters in "
        "noise, and take purity for regulators. The rerun command gives today's answer."
    ]


def method_changes(manifest: Manifest) -> list[str]:
    if not is_earlier(manifest):
        return []
    opening = f"The method has changed since the result of {manifest.created[:10]}:"
    return [opening, *(f"  {change}" for change in _CHANGES)]
