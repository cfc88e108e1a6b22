"""Describing images or texts by a pretrained network, from the model hub or a folder."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ldfa._compute.precision import unrounded_torch
from ldfa._compute.threads import chunks, progress_bar
from ldfa._extras import require
from ldfa._types import Array

DEFAULT_NETWORK = "facebook/dinov2-small"
SENTENCE_NETWORK = "sentence-transformers/all-MiniLM-L6-v2"
# Pinned, so that a change on the hub cannot change a published score or a stored model's features.
REVISIONS = {
    DEFAULT_NETWORK: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    SENTENCE_NETWORK: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_IMAGE_BATCH, _TEXT_BATCH = 16, 64
_FIRST_TOKENS = 256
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
    hub = import_module("huggingface_hub")
    wanted = ["*.json", "vocab.txt", "model.safetensors"]
    hub.snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=wanted)


class _Pretrained:
    """A loaded network. Only safetensors weights are read, and no code of the network's is run."""

    def __init__(self, name: str, kind: str, preparer: str) -> None:
        self._name = name
        self._torch = require("torch", "A pretrained network")
        library = require("transformers", "A pretrained network")
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        # Or Transformers would ask a service to convert pickled weights, and load its answer.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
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
        needed = [key for key in untrained if "pooler" not in key]
        if needed:
            raise ValueError(f"{name} lacks {len(needed)} of its weights, such as {min(needed)}.")
        self._model = model.float().eval()

    def _response(self) -> Array:
        raise NotImplementedError

    def signature(self, stored: Sequence[float] | None = None) -> list[float]:
        """The network's response to a fixed input. Refuses one unlike a model's `stored` one."""
        try:
            first, second = self._response()[:16], self._response()[:16]
        except (AttributeError, RuntimeError, TypeError) as error:
            raise ValueError(f"{self._name} cannot describe this kind of input: {error}") from None
        if not np.allclose(first, second, atol=_ROUNDING):
            raise ValueError(
                f"{self._name} gives different features each time for the same input, so it "
                "cannot be used."
            )
        if stored and (len(stored) != len(first) or not np.allclose(first, stored, atol=_ROUNDING)):
            raise ValueError(f"{self._name} is not the network that the model was fitted with.")
        return first.tolist()


class Network(_Pretrained):
    """Describes images."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "image", "AutoImageProcessor")
        self._model = getattr(self._model, "vision_model", self._model)  # CLIP also has text
        if hasattr(self._model.config, "mask_ratio"):  # it would hide patches at random
            self._model.config.mask_ratio = 0.0

    def _summary(self, output: Any) -> Any:
        # An ImageNet ViT has no trained pooler: its first token is its summary.
        trusted = self._has_pooler and self._model.config.model_type != "vit"
        pooled = output.get("pooler_output")
        if trusted and pooled is not None:
            return pooled.flatten(1)
        states = output.last_hidden_state
        return states.mean(dim=(2, 3)) if states.ndim == 4 else states[:, 0]  # a grid, or tokens

    def describe(self, images: Iterable[Image.Image]) -> Iterator[Array]:
        """Each image's pooled output, at unit length, so that distances are those of angles."""
        prepared = (self._prepare(image, return_tensors="pt")["pixel_values"] for image in images)
        while batch := list(islice(prepared, _IMAGE_BATCH)):
            with self._torch.inference_mode(), unrounded_torch():
                rows = self._summary(self._model(pixel_values=self._torch.cat(batch)))
            yield from self._torch.nn.functional.normalize(rows).numpy()

    def _response(self) -> Array:
        pattern = np.arange(64 * 64 * 3).reshape(64, 64, 3) * 7 % 251
        return next(self.describe([Image.fromarray(pattern.astype(np.uint8))]))


class SentenceNetwork(_Pretrained):
    """Describes texts. Without `whole`, it averages the first 256 tokens, as old models did."""

    def __init__(self, name: str, whole: bool = True) -> None:
        super().__init__(name, "sentence", "AutoTokenizer")
        pooling = self._settings("1_Pooling/config.json") if whole else {}
        # The file either names its mode, or has a switch for each mode.
        switched_on = [name for name, value in pooling.items() if value is True]
        self._pooling = f"{pooling.get('pooling_mode')} {switched_on}"
        limits = (
            self._settings("sentence_bert_config.json").get("max_seq_length"),
            self._prepare.model_max_length,
            getattr(self._model.config, "max_position_embeddings", None),
        )
        self._whole = whole
        self._length = min(filter(None, limits)) if whole else _FIRST_TOKENS

    def _settings(self, file: str) -> dict[str, Any]:
        """One of the files that Sentence Transformers keeps beside a network, if it is there."""
        try:
            find = import_module("transformers.utils").cached_file
            path = find(self._name, file, revision=REVISIONS.get(self._name, "main"))
        except OSError:
            return {}
        return json.loads(Path(path).read_text("utf-8")) if path else {}

    def _pooled(self, tokens: Any) -> Any:
        states = self._model(**tokens).last_hidden_state
        mask = tokens["attention_mask"]
        if "cls" in self._pooling:
            return states[:, 0]
        if "lasttoken" in self._pooling:
            return states[range(len(states)), mask.cumsum(dim=1).argmax(dim=1)]
        if "max" in self._pooling:
            return states.masked_fill(mask[..., None] == 0, -np.inf).amax(dim=1)
        return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def _windows(self, texts: list[str]) -> Array:
        """For each text, the sum over its windows of their outputs times their lengths."""
        settings = {"padding": True, "truncation": True, "max_length": self._length}
        tokens = self._prepare(
            texts, return_tensors="pt", return_overflowing_tokens=self._whole, **settings
        )
        owners = np.asarray(tokens.pop("overflow_to_sample_mapping", range(len(texts))))
        parts = []
        for part in chunks(len(owners), _TEXT_BATCH):
            batch = {name: cells[part] for name, cells in tokens.items()}
            lengths = batch["attention_mask"].sum(1, keepdim=True)
            parts.append((self._pooled(batch) * lengths).numpy())
        return np.add.reduceat(np.concatenate(parts), np.unique(owners, return_index=True)[1])

    def describe(self, texts: Sequence[str], progress: str | None = None) -> Array:
        """Each text's pooled outputs, at unit length. A text with no word gives zeros."""
        # Importing this at the top would add a second to every download job.
        from sklearn.preprocessing import normalize

        letters = "".join(filter(str.isalpha, "".join(text[:200] for text in texts[:1000])))
        foreign = sum(letter > _LAST_LATIN for letter in letters)
        if self._name == SENTENCE_NETWORK and 2 * foreign > len(letters):
            raise ValueError(
                f"{SENTENCE_NETWORK} knows only English, and this text is in another script. "
                "Leave out --features, or name a network that knows the language."
            )
        order = np.argsort(list(map(len, texts)))  # Texts of like length need little padding.
        parts = []
        with (
            progress_bar(len(texts), progress) as bar,
            self._torch.inference_mode(),
            unrounded_torch(),
        ):
            for batch in np.array_split(order, ceil(len(order) / _TEXT_BATCH)):
                parts.append(normalize(self._windows([texts[i] for i in batch])))
                bar.update(len(batch))
        values = np.concatenate(parts)[np.argsort(order)]
        values[[not any(map(str.isalnum, text)) for text in texts]] = 0
        return values

    def _response(self) -> Array:
        return self.describe(["Seven maps of one island."])[0]
