"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

from ldfa._io.spreadsheets import GRAMMARS, SPACERS, is_number

_MISSING = re.compile(
    r"|n[./]?a\.?|<na>|nan|null|none|\?|[-\u2013\u2014.:\u2026]{1,3}|#n/?[adv]|#[\w/]+[!?]"
    r"|[-+]?inf(inity)?",
    re.IGNORECASE,
)
# A laboratory's "<0.5" or ">100", and its words for too little to measure.
BOUND = re.compile(r"(?:(?P<below>[<\u2264])|[>\u2265])=?\s*(?=[-.,\d])")
UNDETECTED = re.compile(r"n\.?d\.?|b\.?[dq]\.?l\.?|blq|<? ?l?lo[dq]|not detected", re.IGNORECASE)
TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_PLAIN = {
    "point": str.maketrans({"\u2212": "-"} | dict.fromkeys(f",{SPACERS}", "")),
    "comma": str.maketrans({"\u2212": "-", ",": "."} | dict.fromkeys(f".{SPACERS}", "")),
}
_FULL_WIDTH = str.maketrans("\uff0e\uff0c\uff0d\uff05\uffe5", ".,-%¥")
# Letters before digits make a code, such as S12, so only a currency may stand in front.
_WITH_UNIT = re.compile(
    r"'?(?P<minus>[-\u2212(]?)\s*(?P<before>[A-Z]{0,2}[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF|JPY) )?\s*"
    rf"(?P<sign>[-+\u2212(]?)(?P<digits>[.,]?\d(?:[\d.,{SPACERS}]*\d)?(?:[eE][-+]?\d+)?)\)?\s*"
    r"(?P<after>[^\d\s.,:/()_-][^\d\s()]{0,9})?\)?(?P<trailing>-?)"
)


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def split_unit(text: str) -> tuple[str, str] | None:
    """The number and the unit in cells such as 12%, -$5, 7 kg and an accountant's (3.5)."""
    if is_number(text):
        return text, ""
    text = text.translate(_FULL_WIDTH)
    found = _WITH_UNIT.fullmatch(text) if len(text) < 50 else None
    if not found or not is_number(found["digits"]) or text.count("(") != text.count(")"):
        return None
    negative = found["minus"] or found["sign"].strip("+") or found["trailing"]
    unit = (found["before"] or "").strip() + (found["after"] or "")
    number = f"-{found['digits']}" if negative else found["digits"]
    return number, unit


def is_quantity(text: str) -> bool:
    """Whether it is a number, with or without a unit: 3 kg is, and a code such as 3B is not."""
    split = split_unit(text)
    return split is not None and not (split[1].isalpha() and " " not in text)


def possible_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks under which all of these are numbers."""
    return {mark for mark, grammar in GRAMMARS.items() if all(map(grammar.fullmatch, texts))}


def to_float(text: str, mark: str | None = None) -> float:
    """Convert a number. Without a decimal `mark`, a point is assumed wherever that is possible."""
    mark = mark or ("point" if GRAMMARS["point"].fullmatch(text) else "comma")
    return float(text.translate(_PLAIN[mark]))
