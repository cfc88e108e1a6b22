"""Features from free text: counts of its words, in any script, or a sentence network's output."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from ldfa._io.pretrained import SENTENCE_NETWORK, SentenceNetwork, network_name
from ldfa._tool.reading.samples import ReadOptions, Schema

WORDS, ALL_WORDS = "words", "all-words"
MOST_WORDS = 20_000
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(rf"(?V1)([[{UNSPACED}]&&\w]+)|[\w--[{UNSPACED}]]{{2,}}")
_LETTER, _IDEOGRAPH = regex.compile(r"\X"), regex.compile(r"\p{Han}")
# scikit-learn's list has these too, which can each be what a text is about.
_CONTENT_WORDS = """alone amount back bill bottom call co con cry de describe detail done due eight
eleven empty fifteen fifty fill find fire first five former forty found four front full get give go
hundred inc interest keep last latter ltd made mill mine move name next nine part put see serious
show side sincere six sixty system take ten thick thin third three top twelve twenty two un well
whole"""
_ENGLISH = (ENGLISH_STOP_WORDS - {*_CONTENT_WORDS.split()}) | {
    *("don", "doesn", "didn", "isn", "ll", "ve", "does", "did", "just", "shall", "having")
}
_ENGLISH_SHARE = 0.15  # A text is English if its function words make up this share.
_SHORT, _COMMONEST_SHARE = 3, 0.02


def words_of(text: str, common: frozenset[str] = frozenset()) -> Iterator[str]:
    """Where a script puts no spaces between its words, each pair of letters stands for one."""
    for run in _RUN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run[1]:
            letters = _LETTER.findall(run[1])
            yield from map("".join, pairwise(letters))
            yield from filter(_IDEOGRAPH.match, letters)
        elif run[0] not in common:
            yield run[0]


def _sampled_counts(texts: Sequence[str]) -> Counter[str]:
    return Counter(word for text in texts[:: len(texts) // 2000 + 1] for word in words_of(text))


def is_english(texts: Sequence[str]) -> bool:
    """Keywords and titles have few function words, so plain Latin letters count too."""
    counts = _sampled_counts(texts)
    return sum(counts[word] for word in counts if word.isascii()) >= 0.98 * counts.total()


def function_words(texts: Sequence[str], own: Sequence[str] = ()) -> frozenset[str]:
    """Such as "the", and the user's `own`. In other languages, the shortest of the commonest."""
    counts, dropped = _sampled_counts(texts), {word for text in own for word in words_of(text)}
    if sum(counts[word] for word in _ENGLISH) >= _ENGLISH_SHARE * counts.total():
        return frozenset(_ENGLISH | dropped)
    commonest = counts.most_common(min(60, int(_COMMONEST_SHARE * len(counts))))
    return frozenset(
        _ENGLISH & counts.keys() | {w for w, _ in commonest if len(w) <= _SHORT} | dropped
    )


def stop_words_of(options: ReadOptions) -> list[str]:
    """Each that is given is some words, or a .txt file of them."""
    return [
        Path(own).read_text("utf-8-sig") if str(own).lower().endswith(".txt") else str(own)
        for own in options.stop_words
    ]


def word_counts(
    texts: Sequence[str], known: Sequence[str] | None, kind: str, stop_words: Sequence[str]
) -> tuple[Any, list[str]]:
    """The counts of the `known` words, or of the commonest that two rows share, and those words."""
    common = frozenset() if known else function_words(texts, stop_words)
    counter = CountVectorizer(
        analyzer="word" if kind == ALL_WORDS else partial(words_of, common=common),
        stop_words=[*words_of(" ".join(stop_words))] if kind == ALL_WORDS else None,
        min_df=2,
        max_features=MOST_WORDS,
        vocabulary=known,
        dtype=float,
    )
    try:
        counts = counter.fit_transform(texts)
    except ValueError:
        raise ValueError("No two rows of the text share a word, other than common ones.") from None
    return counts, list(counter.get_feature_names_out())


def text_features(texts: Sequence[str], schema: Schema, options: ReadOptions) -> tuple[Any, Schema]:
    fitted = options.fitted or Schema("table")
    stored = options.fitted and (fitted.features or ALL_WORDS)
    kind = options.features or stored or WORDS
    if stored and kind != stored and {kind, stored} & {WORDS, ALL_WORDS}:
        raise ValueError(f"The model was fitted on {stored}, not on {kind}.")
    if kind in (WORDS, ALL_WORDS):
        counts, words = word_counts(texts, fitted.words, kind, stop_words_of(options))
        return counts, replace(schema, features=kind, words=words)
    whole = fitted.whole_texts or not options.fitted
    network = SentenceNetwork(name := network_name(kind, SENTENCE_NETWORK), whole)
    signature = network.signature(fitted.signature)
    values = network.describe(texts, None if options.quiet else "Reading texts")
    return values, replace(schema, features=name, signature=signature, whole_texts=whole)
