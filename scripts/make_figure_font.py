"""Cut matplotlib's DejaVu Sans down to Latin. Embedding the whole font slows each PDF by 0.1 s."""

import shutil
from pathlib import Path

import matplotlib
from fontTools import subset
from fontTools.ttLib import TTFont

from ancut_tcga.report.style import FONT_FILE, FONT_NAME

source = Path(matplotlib.get_data_path(), "fonts", "ttf")
font = TTFont(source / "DejaVuSans.ttf", recalcTimestamp=False)
options = subset.Options(layout_features=[], notdef_outline=True)
options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
subsetter = subset.Subsetter(options)
subsetter.populate(unicodes=[*range(0x20, 0x7F), 0x2212, 0x2026])
subsetter.subset(font)
for record in font["name"].names:
    renamed = {**dict.fromkeys((1, 3, 4, 6), FONT_NAME), 2: "Regular"}
    record.string = renamed.get(record.nameID, record.string)
font.save(FONT_FILE)
shutil.copyfile(source / "LICENSE_DEJAVU", FONT_FILE.with_name("LICENSE_DEJAVU"))
