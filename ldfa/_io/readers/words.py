"""Features from free text: counts of its words, in any script, or a sentence network's output."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from ldfa._io.pretrained import SENTENCE_NETWORK, SentenceNetwork, network_name
from ldfa._io.readers.samples import ReadOptions, Schema

WORDS, ALL_WORDS = "words", "all-words"
_MOST_WORDS = 20_000
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUN = regex.compile(rf"(?V1)([[{_UNSPACED}]&&\w]+)|[\w--[{_UNSPACED}]]{{2,}}")
_LETTER, _IDEOGRAPH = regex.compile(r"\X"), regex.compile(r"\p{Han}")
_NAMING_THINGS = "amount back bill bottom call cry detail fill fire front interest mill move system"
_ENGLISH = (ENGLISH_STOP_WORDS - set(_NAMING_THINGS.split())) | {"don", "ll", "ve", "does", "did"}
_ENGLISH_SHARE = 0.15  # of all words, from which a text is taken to be English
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


def _common_words(texts: Sequence[str]) -> frozenset[str]:
    """Words such as "the". In other languages, they are the short ones among the very commonest."""
    sample = texts[:: len(texts) // 5000 + 1]
    counts = Counter(word for text in sample for word in words_of(text))
    if sum(counts[word] for word in _ENGLISH) >= _ENGLISH_SHARE * counts.total():
        return frozenset(_ENGLISH)
    commonest = counts.most_common(min(60, int(_COMMONEST_SHARE * len(counts))))
    return frozenset(_ENGLISH & counts.keys() | {w for w, _ in commonest if len(w) <= _SHORT})


def word_counts(
    texts: Sequence[str], known: Sequence[str] | None = None, kind: str = WORDS
) -> tuple[Any, list[str]]:
    """The counts of the `known` words, or of the commonest that two rows share, and those words."""
    common = frozenset() if known or kind == ALL_WORDS else _common_words(texts)
    counter = CountVectorizer(
        analyzer="word" if kind == ALL_WORDS else partial(words_of, common=common),
        min_df=2,
        max_features=_MOST_WORDS,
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
        counts, words = word_counts(texts, fitted.words, kind)
        return counts, replace(schema, features=kind, words=words)
    network = SentenceNetwork(name := network_name(kind, SENTENCE_NETWORK))
    signature = network.signature(fitted.signature)
    values = network.describe(texts, None if options.quiet else "Reading texts")
    return values, replace(schema, features=name, signature=signature)
