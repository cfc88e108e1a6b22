"""Features from free text: counts of its words, in any script, or a sentence network's output."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from ldfa._io.pretrained import SENTENCE_NETWORK, SentenceNetwork, network_name
from ldfa._tool.reading.samples import ReadOptions, Schema
from ldfa._types import Array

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
_ALSO_DROPPED = "don doesn didn isn ll ve does did just shall having"
_ENGLISH = (ENGLISH_STOP_WORDS - set(_CONTENT_WORDS.split())) | set(_ALSO_DROPPED.split())
_ENGLISH_SHARE = 0.15  # A text is English if its function words make up this share.
_COMMONEST_SHARE = 0.02  # In other languages, they are sought in this share of the vocabulary.
_MOST_LETTERS = 3


def words_of(text: str, common: frozenset[str] = frozenset()) -> Iterator[str]:
    """Split a text into words, less the `common`. In unspaced scripts, a word is two letters."""
    for run in _RUN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run[1]:
            letters = _LETTER.findall(run[1])
            yield from map("".join, pairwise(letters))
            yield from filter(_IDEOGRAPH.match, letters)
        elif run[0] not in common:
            yield run[0]


def plain_words(text: str) -> list[str]:
    """Every run of letters or digits, however short or common."""
    return regex.findall(r"\w+", text.casefold())


def text_digest(text: str) -> int:
    """A number that two texts share if they have the same words, and that does not reveal them."""
    return crc32(" ".join(plain_words(text)).encode(errors="replace"))


def unknown_word_shares(
    texts: Sequence[str], known: Sequence[str], digests: Sequence[int]
) -> Array:
    """The share of each text's words that are not `known`. It is 0 for a text of the `digests`.

    Numbers don't count against a text, nor does any word that a fit may have dropped as common.
    """
    vocabulary, seen = set(known), set(digests)

    def share(text: str) -> float:
        words = set(words_of(text))
        others = words - vocabulary - _ENGLISH
        unknown = sum(len(word) > _MOST_LETTERS and not word.isdigit() for word in others)
        if not unknown or text_digest(text) in seen:
            return 0.0
        return unknown / (unknown + len(words & vocabulary))

    return np.array(list(map(share, texts)))


def _sampled_counts(texts: Sequence[str]) -> Counter[str]:
    return Counter(word for text in texts[:: len(texts) // 2000 + 1] for word in words_of(text))


def is_english(texts: Sequence[str]) -> bool:
    """Guess by the plain Latin letters, since keywords and titles have few function words."""
    counts = _sampled_counts(texts)
    return sum(counts[word] for word in counts if word.isascii()) >= 0.98 * counts.total()


def function_words(texts: Sequence[str], stop_words: Sequence[str] = ()) -> frozenset[str]:
    """The words to drop: the user's, and those like "the". Outside English, short common ones."""
    counts = _sampled_counts(texts)
    asked = {word for text in stop_words for word in words_of(text)}
    if sum(counts[word] for word in _ENGLISH) >= _ENGLISH_SHARE * counts.total():
        return frozenset(_ENGLISH | asked)
    commonest = counts.most_common(min(60, int(_COMMONEST_SHARE * len(counts))))
    short = {word for word, _ in commonest if len(word) <= _MOST_LETTERS}
    return frozenset((_ENGLISH & counts.keys()) | short | asked)


def stop_words_of(options: ReadOptions) -> list[str]:
    """The text of each --stop-words, which is either some words or a .txt file of them."""
    return [
        Path(given).read_text("utf-8-sig") if str(given).lower().endswith(".txt") else str(given)
        for given in options.stop_words
    ]


def _word_counts(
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
    """The texts' features, and the schema with all that is needed to compute them again."""
    fitted = options.fitted or Schema("table")
    kind = options.features or WORDS
    if options.fitted:
        at_fit = fitted.features or ALL_WORDS  # The first models did not record their kind.
        kind = options.features or at_fit
        if kind != at_fit and {kind, at_fit} & {WORDS, ALL_WORDS}:
            raise ValueError(f"The model was fitted on {at_fit}, not on {kind}.")
    if kind in (WORDS, ALL_WORDS):
        counts, words = _word_counts(texts, fitted.words, kind, stop_words_of(options))
        return counts, replace(schema, features=kind, words=words)
    whole = fitted.whole_texts or not options.fitted
    name = network_name(kind, SENTENCE_NETWORK)
    network = SentenceNetwork(name, whole, fitted.signature)
    signature = network.signature(fitted.signature)
    values = network.describe(texts, None if options.quiet else "Reading texts")
    return values, replace(schema, features=name, signature=signature, whole_texts=whole)
