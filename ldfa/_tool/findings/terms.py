"""The terms that name clusters of texts: words with their forms merged, and pairs of words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import regex
import snowballstemmer
from sklearn.feature_extraction.text import CountVectorizer

from ldfa._tool.reading.words import MOST_WORDS, UNSPACED, function_words, is_english, words_of

_BREAK = regex.compile(rf"[^\w\s-]|\n|\b(?![{UNSPACED}])\w\b")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")


def term_counts(
    texts: Sequence[str], stop_words: Sequence[str]
) -> tuple[Any, list[str], list[str]]:
    """Count the terms that are in two texts or more. Also return their spellings and stems."""
    dropped = function_words(texts, stop_words)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    stem_of = cache(snowballstemmer.stemmer("english").stemWord) if is_english(texts) else str

    def terms(text: str) -> Iterator[str]:
        for clause in _BREAK.split(text):
            before = ""
            for word in words_of(clause):
                if word in dropped or word.isdecimal():
                    before = ""
                    continue
                stem = stem_of(word)
                spellings[stem][word] += 1
                yield stem
                if before and not _IS_UNSPACED.match(word):
                    pair = f"{stem_of(before)} {stem}"
                    spellings[pair][f"{before} {word}"] += 1
                    yield pair
                before = word

    counter = CountVectorizer(analyzer=terms, min_df=2, max_features=2 * MOST_WORDS, dtype=float)
    try:
        counts = counter.fit_transform(texts)
    except ValueError:  # A network can map texts that share no word.
        return None, [], []
    stems = list(counter.get_feature_names_out())
    return counts, [spellings[stem].most_common(1)[0][0] for stem in stems], stems
