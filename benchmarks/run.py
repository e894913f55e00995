"""Run the benchmarks: python benchmarks/run.py [PART ...]

docs/benchmarks.md names the parts.
ANCUT_TCGA_TEST_DATA names the folder of real data; docs/benchmarks.md says what else is needed.
"""

import sys
from importlib import import_module

from harness import workspace

PARTS = (
    "controls",
    "findings",
    "other_patients",
    "mutations",
    "transcriptome",
    "speed",
    "clusters",
    "scale",
    "growth",
    "interfaces",
    "page",
    "at_the_limits",
)

if __name__ == "__main__":
    chosen = sys.argv[1:] or PARTS
    if not set(chosen) <= set(PARTS):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    with workspace() as data:
        for part in chosen:
            print(f"\n## {part}", flush=True)
            import_module(part).main(data)
