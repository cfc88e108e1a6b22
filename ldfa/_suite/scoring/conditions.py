"""The fewest conditions that pick out some of a claim's set-ups, and those in words."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

MAIN = "main"


class Option(NamedTuple):
    """One way to settle a choice that the paper leaves open."""

    choice: str
    name: str
    in_words: str
    is_main: bool


Options: TypeAlias = tuple[Option, ...]  # a set-up's, or those that a condition asks for


def _meets(set_up: Options, condition: Options) -> bool:
    return set(condition) <= set(set_up)


def fewest_conditions(wanted: Sequence[Options], others: Collection[Options]) -> list[Options]:
    """Conditions of which each wanted set-up meets at least one, and no other set-up meets any.

    Each is as short as it can be, and the one that covers most of what is left is taken first.
    """
    parts = (
        part
        for set_up in wanted
        for length in range(len(set_up) + 1)
        for part in combinations(set_up, length)
    )
    candidates = [
        part for part in dict.fromkeys(parts) if not any(_meets(other, part) for other in others)
    ]
    conditions = []
    left = list(wanted)

    def merit(condition: Options) -> tuple[int, int]:
        return sum(_meets(set_up, condition) for set_up in left), -len(condition)

    while left:
        best = max(candidates, key=merit)
        conditions.append(best)
        left = [set_up for set_up in left if not _meets(set_up, best)]
    return conditions


def in_words(options: Options) -> str:
    """The options as a list in a sentence, with commas that survive an "and" within one."""
    *first, last = (option.in_words for option in options)
    return f"{', '.join(first)}, and {last}" if first else last


def when(wanted: Sequence[Options], others: Collection[Options]) -> str:
    """Say under which conditions a set-up is among the wanted ones, and how many those are."""
    total = len(wanted) + len(others)
    if total == 1:
        return "in the one set-up" if wanted else "not in the one set-up"
    if not wanted:
        return "in neither set-up" if total == 2 else f"in none of {total} set-ups"
    if not others:
        return "in both set-ups" if total == 2 else f"in all {total} set-ups"
    conditions = ", or with ".join(map(in_words, fewest_conditions(wanted, others)))
    return f"with {conditions} ({len(wanted)} of {total} set-ups)"
