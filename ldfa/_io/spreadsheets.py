"""What a spreadsheet takes for a number, and keeping it from taking text for a formula."""

import re

# Thousands separators that no one takes for a decimal mark.
SPACERS = " \u00a0\u202f\u2009'\u2019"


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    integer = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{SPACERS}]\d{{3}})+{lakhs})"
    return re.compile(
        rf"[-+\u2212]?(?:{integer}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    )


GRAMMARS = {"point": _grammar(".", ","), "comma": _grammar(",", ".")}  # by their decimal mark


def is_number(text: str) -> bool:
    return any(grammar.fullmatch(text) for grammar in GRAMMARS.values())


def inert(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would run it as a formula."""
    stripped = text.strip()
    looks_like_a_formula = len(stripped) > 1 and stripped.startswith(("=", "+", "-", "@"))
    is_only_signs = not text.strip(" +-/")  # as in +/-, which calls nothing
    if looks_like_a_formula and not is_only_signs and not is_number(stripped):
        return f"'{text}"
    return text
