"""Pixels as PNG. Pillow tries several filters on each row, which takes eight times as long."""

import struct

import numpy as np
from isal import isal_zlib

_INCHES_PER_METRE = 39.37


def as_png(pixels: np.ndarray, dpi: float = 96) -> bytes:
    """`pixels` is rows x columns x RGBA, in bytes."""
    height, width, _ = pixels.shape
    unfiltered = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    per_metre = round(dpi * _INCHES_PER_METRE)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0),  # 8 bits, with alpha
        b"pHYs" + struct.pack(">2IB", per_metre, per_metre, 1),
        b"IDAT" + isal_zlib.compress(unfiltered.tobytes()),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )
