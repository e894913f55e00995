"""Cuts matplotlib's DejaVu Sans down to the font that the figures use.

Each PDF embeds part of its font. From the whole of DejaVu Sans, with its tables for other scripts,
picking that part takes longer than drawing the figure.
"""

import shutil
from pathlib import Path

import matplotlib
from fontTools import subset

SOURCE = Path(matplotlib.get_data_path(), "fonts", "ttf")
TARGET = Path(__file__).parents[1] / "ancut_tcga" / "report" / "data"
SIGNS = "\N{MINUS SIGN}\N{EN DASH}\N{HORIZONTAL ELLIPSIS}\N{LESS-THAN OR EQUAL TO}"
FAMILY_NAMES = (1, 16)  # the PostScript name stays, so that editors of PDFs find DejaVu Sans

options = subset.Options(legacy_kern=True, glyph_names=True, hinting=False, name_IDs=["*"])
options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
font = subset.load_font(SOURCE / "DejaVuSans.ttf", options)
subsetter = subset.Subsetter(options)
subsetter.populate(unicodes=[*range(0x20, 0x7F), *map(ord, SIGNS)])
subsetter.subset(font)
for name in font["name"].names:
    if name.nameID in FAMILY_NAMES:
        name.string = "DejaVu Sans Basic"
font["name"].removeNames(nameID=13)  # the licence lies beside the font, and would fill every PDF
font.save(TARGET / "DejaVuSansBasic.ttf")
shutil.copyfile(SOURCE / "LICENSE_DEJAVU", TARGET / "LICENSE_DEJAVU")
