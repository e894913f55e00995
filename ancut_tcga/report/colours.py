"""The colours that pages and figures share. They are safe for colour-blind readers."""

GREY, INK = "#BBBBBB", "#222222"
# Paul Tol's muted scheme, and a dark grey.
_PALETTE = (
    *("#332288", "#CC6677", "#44AA99", "#DDCC77", "#882255"),
    *("#88CCEE", "#117733", "#AA4499", "#999933", "#555555"),
)


def colour(cluster: int) -> str:
    """For clusters from 1. Past ten, the colours come round again, paler every other time."""
    turn, position = divmod(cluster - 1, len(_PALETTE))
    strength = 0.55 ** (turn % 2)
    parts = rgba(_PALETTE[position])[:3]
    return "#" + bytes(round(255 - (255 - part) * strength) for part in parts).hex()


def rgba(shade: str) -> tuple[int, ...]:
    return (*bytes.fromhex(shade.removeprefix("#")), 255)
