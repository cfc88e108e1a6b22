"""Describing images or texts by a pretrained network, from the model hub or a folder."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ldfa._compute.threads import progress_bar
from ldfa._extras import require
from ldfa._types import Array

DEFAULT_NETWORK = "facebook/dinov2-small"
SENTENCE_NETWORK = "sentence-transformers/all-MiniLM-L6-v2"
# Pinned, so that a change on the hub cannot change a published score or a stored model's features.
REVISIONS = {
    DEFAULT_NETWORK: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    SENTENCE_NETWORK: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_BATCH, _TEXT_BATCH, _MOST_TOKENS = 16, 64, 256
_ROUNDING = 2e-3
_LAST_LATIN = "\u024f"


def network_name(features: str, default: str = DEFAULT_NETWORK) -> str:
    """The hub's name or the absolute folder that a value of --features stands for."""
    if features == "pretrained":
        return default
    if Path(features).is_dir():
        return str(Path(features).resolve())
    if features.count("/") != 1 or features.startswith((".", "/", "~")):
        kinds = "pixels, lbp, hog" if default == DEFAULT_NETWORK else "words, all-words"
        raise ValueError(
            f"There are no features and no folder named {features!r}. --features takes {kinds}, "
            "pretrained, a network's folder, or its owner/name on the model hub."
        )
    return features


def fetch_network(name: str) -> None:
    """Put a network in the hub's cache, from which it then loads without a connection."""
    hub, wanted = import_module("huggingface_hub"), ["*.json", "vocab.txt", "model.safetensors"]
    hub.snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=wanted)


class _Pretrained:
    """Only safetensors weights are read, and no code that comes with them is run."""

    def __init__(self, name: str, kind: str, preparer: str) -> None:
        self._name, self._torch = name, require("torch", "A pretrained network")
        library = require("transformers", "A pretrained network")
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        options = {"revision": REVISIONS.get(name, "main"), "trust_remote_code": False}
        try:
            self._prepare = getattr(library, preparer).from_pretrained(name, **options)
            model, loaded = library.AutoModel.from_pretrained(
                name, use_safetensors=True, output_loading_info=True, **options
            )
        except Exception as error:  # the hub's client and each loader have their own kinds
            raise ValueError(
                f"Cannot load the {kind} network {name}: {str(error).strip().splitlines()[0]} "
                "Without a connection, pass --features a folder that holds the network."
            ) from None
        # Weights that a checkpoint lacks are drawn at random. A pooler can be done without.
        untrained = [key for key in loaded["missing_keys"] if not key.endswith("mask_token")]
        self._has_pooler = not untrained
        if others := [key for key in untrained if "pooler" not in key]:
            raise ValueError(f"{name} lacks {len(others)} of its weights, such as {min(others)}.")
        self._model = model.float().eval()

    def _response(self) -> Array:
        raise NotImplementedError

    def signature(self, stored: Sequence[float] | None = None) -> list[float]:
        """Its response to a fixed input, which must be the `stored` one of a model."""
        try:
            first, second = self._response()[:16], self._response()[:16]
        except (AttributeError, RuntimeError, TypeError) as error:
            raise ValueError(f"{self._name} cannot describe this kind of input: {error}") from None
        if not np.allclose(first, second, atol=_ROUNDING):
            raise ValueError(f"{self._name} gives other features each time, so cannot be used.")
        if stored and (len(stored) != len(first) or not np.allclose(first, stored, atol=_ROUNDING)):
            raise ValueError(f"{self._name} is not the network that the model was fitted with.")
        return first.tolist()


class Network(_Pretrained):
    """For images."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "image", "AutoImageProcessor")
        self._model = getattr(self._model, "vision_model", self._model)  # CLIP also has text
        if hasattr(self._model.config, "mask_ratio"):  # it would hide patches at random
            self._model.config.mask_ratio = 0.0

    def _summary(self, output: Any) -> Any:
        # An ImageNet ViT has no trained pooler: its first token is its summary.
        trusted = self._has_pooler and self._model.config.model_type != "vit"
        if trusted and (pooled := output.get("pooler_output")) is not None:
            return pooled.flatten(1)
        states = output.last_hidden_state
        return states.mean(dim=(2, 3)) if states.ndim == 4 else states[:, 0]  # a grid, or tokens

    def describe(self, images: Iterable[Image.Image]) -> Iterator[Array]:
        """Each image's pooled output, at unit length, so that distances are those of angles."""
        prepared = (self._prepare(image, return_tensors="pt")["pixel_values"] for image in images)
        while batch := list(islice(prepared, _BATCH)):
            with self._torch.inference_mode():
                rows = self._summary(self._model(pixel_values=self._torch.cat(batch)))
            yield from self._torch.nn.functional.normalize(rows).numpy()

    def _response(self) -> Array:
        pattern = np.arange(64 * 64 * 3).reshape(64, 64, 3) * 7 % 251
        return next(self.describe([Image.fromarray(pattern.astype(np.uint8))]))


class SentenceNetwork(_Pretrained):
    def __init__(self, name: str) -> None:
        super().__init__(name, "sentence", "AutoTokenizer")

    def describe(self, texts: Sequence[str], progress: str | None = None) -> Array:
        """The mean of its outputs over each text's tokens, at unit length. No word gives zeros."""
        letters = "".join(filter(str.isalpha, "".join(text[:200] for text in texts[:1000])))
        if self._name == SENTENCE_NETWORK and 2 * sum(c > _LAST_LATIN for c in letters) > len(
            letters
        ):
            raise ValueError(
                f"{SENTENCE_NETWORK} knows only English, and this text is in another script. "
                "Leave out --features, or name a network that knows the language."
            )
        order, parts = np.argsort(list(map(len, texts))), []  # like lengths need little padding
        settings = {"padding": True, "truncation": True, "max_length": _MOST_TOKENS}
        with progress_bar(len(texts), progress) as bar, self._torch.inference_mode():
            for batch in np.array_split(order, -(-len(order) // _TEXT_BATCH)):
                tokens = self._prepare([texts[i] for i in batch], return_tensors="pt", **settings)
                states = (
                    self._model(**tokens).last_hidden_state * tokens["attention_mask"][..., None]
                )
                parts.append(self._torch.nn.functional.normalize(states.sum(dim=1)).numpy())
                bar.update(len(batch))
        values = np.concatenate(parts)[np.argsort(order)]
        values[[not any(map(str.isalnum, text)) for text in texts]] = 0
        return values

    def _response(self) -> Array:
        return self.describe(["Seven maps of one island."])[0]
