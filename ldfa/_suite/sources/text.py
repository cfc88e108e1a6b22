"""Text: posts from two of the 20 Newsgroups (Lang), and WordNet's definitions (Miller 1995)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np

from ldfa._io.pretrained import SENTENCE_NETWORK, SentenceNetwork
from ldfa._suite.sources import File, PixelSource
from ldfa._suite.sources.archives import members
from ldfa._suite.sources.more import load_matlab, scikit_feature_file
from ldfa._types import Array

_PER_TOPIC = 400
# WordNet's topics, by the number of their lexicographer file.
_NOUN_TOPICS = {
    5: "animal", 6: "artifact", 8: "body", 10: "communication", 12: "feeling", 13: "food",
    15: "location", 18: "person", 20: "plant", 21: "possession", 27: "substance", 28: "time",
}  # fmt: skip
_VERB_TOPICS = {
    29: "body", 31: "cognition", 32: "communication", 33: "competition", 34: "consumption",
    35: "contact", 36: "creation", 37: "emotion", 38: "motion", 39: "perception", 40: "possession",
}  # fmt: skip


def _load_posts(paths: Sequence[Path]) -> tuple[Array, Array]:
    from sklearn.feature_extraction.text import TfidfTransformer

    counts, labels = load_matlab(("X", "Y"), paths)
    return TfidfTransformer().fit_transform(counts).toarray(), labels


def definitions(listing: str, topics: Mapping[int, str]) -> dict[str, list[str]]:
    """Some of each topic's definitions, chosen by their text so that editions barely differ."""
    found = defaultdict(set)
    for line in listing.splitlines():
        is_entry = line[:1].isdigit()  # The licence's lines begin with spaces.
        topic = topics.get(int(line.split()[1])) if is_entry else None
        if topic:
            found[topic].add(line.partition("|")[2].partition('; "')[0].strip())
    return {
        topic: sorted(texts, key=lambda text: (crc32(text.encode()), text))[:_PER_TOPIC]
        for topic, texts in found.items()
    }


def _load_definitions(
    name: str, topics: Mapping[int, str], paths: Sequence[Path]
) -> tuple[Array, Array]:
    listing = next(read() for path, read in members(paths[0]) if path.name == name)
    chosen = definitions(listing.decode(), topics)
    labels = [topic for topic in chosen for _ in chosen[topic]]
    texts = [text for topic in chosen for text in chosen[topic]]
    return SentenceNetwork(SENTENCE_NETWORK).describe(texts), np.array(labels)


_POSTS_FILE = scikit_feature_file(
    "RELATHE.mat", "1091fe26c721aa69ddc5ce3ebcef54e03565809cae07e1769cef45ad23ab28d0"
)
RELATHE = PixelSource(name="Newsgroup posts", needs=((_POSTS_FILE,),), load=_load_posts)

_WORDNET_FILE = File(
    "wordnet/WordNet-3.0.tar.gz",
    ("https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz",),
    (
        "sha256:640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
        # Debian's edition, packed as in docs/data.md
        "gunzipped:1251017daea98b7951e7fae458948c17a50a60c2c04c98bcfcbb29d87dfd216a",
    ),
)
NOUNS, VERBS = (
    PixelSource(
        name=f"WordNet {kind}s",
        needs=((_WORDNET_FILE,),),
        network=SENTENCE_NETWORK,
        load=partial(_load_definitions, f"data.{kind}", topics),
    )
    for kind, topics in (("noun", _NOUN_TOPICS), ("verb", _VERB_TOPICS))
)
