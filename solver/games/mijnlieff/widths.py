"""The search is compiled once for boards of up to 16 squares, and once for larger ones."""

NARROW_SQUARES = 16
MAX_SQUARES = 25


def width_for(squares: int) -> str:
    return "narrow" if squares <= NARROW_SQUARES else "wide"
