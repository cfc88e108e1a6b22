"""One colour a method, in every figure."""

from zlib import crc32

from matplotlib.colors import hsv_to_rgb, to_hex, to_rgb

from ldfa._suite.methods import METHODS

CONTROL = "#c9c9c9"
CLEAR_OUTCOMES = {"holds": "#1b7837", "reversed": "#c2410c"}


def base_name(method: str) -> str:
    """The method of which "UMAP (tuned)" or "LDFA (literal)" is a form."""
    return method.partition(" (")[0]


def method_colour(method: str) -> str:
    if method in METHODS:
        return METHODS[method].colour
    if base_name(method) in METHODS:
        red, green, blue = (0.5 + part / 2 for part in to_rgb(method_colour(base_name(method))))
        return to_hex((red, green, blue))
    return to_hex(tuple(hsv_to_rgb((crc32(method.encode()) % 24 / 24, 0.55, 0.85))))
