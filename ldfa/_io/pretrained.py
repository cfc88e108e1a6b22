"""Describing images or texts by a pretrained network, from the model hub or a folder."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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
# A model's signature has the longer length if Sentence Transformers ran all its network's steps.
_SIGNATURE, _SIGNATURE_OF_STEPS = 16, 32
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


def fetch_network(name: str) -> Path:
    """Put a sentence network in the hub's cache, where it needs no connection, and say where."""
    hub = import_module("huggingface_hub")
    kinds = "json", "safetensors", "txt", "model", "spm", "codes", "tiktoken", "jinja"
    wanted = [f"*.{kind}" for kind in kinds]
    return Path(hub.snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=wanted))


class _Pretrained:
    """A loaded network. Only safetensors weights are read, and no code of the network's is run."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._torch = require("torch", "A pretrained network")
        self._transformers = require("transformers", "A pretrained network")
        self._transformers.logging.set_verbosity_error()
        self._transformers.logging.disable_progress_bar()
        # Or Transformers would ask a service to convert pickled weights, and load its answer.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"

    @contextmanager
    def _loading(self, kind: str) -> Iterator[None]:
        """Turn the many errors of the hub's client and the loaders into one message."""
        try:
            yield
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            if not Path(self._name).is_dir():
                cause += " Without a connection, pass --features a folder that holds the network."
            raise ValueError(f"Cannot load the {kind} network {self._name}: {cause}") from None

    def _refuse_untrained(self, untrained: Iterable[str]) -> None:
        """Weights that a checkpoint lacks are drawn at random. A pooler can be done without."""
        needed = [key for key in untrained if "pooler" not in key]
        if needed:
            raise ValueError(
                f"{self._name} lacks {len(needed)} of its weights, such as {min(needed)}."
            )

    def _response(self) -> Array:
        raise NotImplementedError

    def signature(self, stored: Sequence[float] | None = None) -> list[float]:
        """The network's response to a fixed input. Refuses one unlike a model's `stored` one."""
        try:
            first, second = self._response(), self._response()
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
        super().__init__(name)
        options = {"revision": REVISIONS.get(name, "main"), "trust_remote_code": False}
        with self._loading("image"):
            self._prepare = self._transformers.AutoImageProcessor.from_pretrained(name, **options)
            model, loaded = self._transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, output_loading_info=True, **options
            )
        untrained = [key for key in loaded["missing_keys"] if not key.endswith("mask_token")]
        self._refuse_untrained(untrained)
        self._has_pooler = not untrained
        self._model = getattr(model, "vision_model", model).float().eval()  # CLIP also has text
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
        return next(self.describe([Image.fromarray(pattern.astype(np.uint8))]))[:_SIGNATURE]


def _check_steps(folder: Path) -> None:
    """Refuse what Sentence Transformers would unpickle, hand to a loader unchecked, or overlook."""
    for pickled in folder.rglob("pytorch_model.bin"):
        if not any(pickled.parent.glob("*.safetensors")):
            raise ValueError(f"{pickled} is a pickle, and only safetensors weights are read.")
    for file in folder.rglob("sentence_*config.json"):
        settings = json.loads(file.read_bytes())
        if settings.get("model_args") or settings.get("model_kwargs"):
            raise ValueError(f"{file} gives its loader arguments, which could make it run code.")
    if any(folder.glob("*_Pooling")) and not (folder / "modules.json").exists():
        raise ValueError("It lacks modules.json, which lists its steps.")


class SentenceNetwork(_Pretrained):
    """Describes texts, by the steps that Sentence Transformers finds in the network's folder.

    For a stored model, `whole` and `stored`, its signature, tell which steps it was fitted with.
    """

    def __init__(
        self, name: str, whole: bool = True, stored: Sequence[float] | None = None
    ) -> None:
        self._library = require("sentence_transformers", "A sentence network")
        super().__init__(name)
        with self._loading("sentence"):
            folder = Path(name) if Path(name).is_dir() else fetch_network(name)
            _check_steps(folder)
            self._model = self._load(folder)
            # The library does not say which weights it drew, but they differ between two loads.
            again = self._load(folder).state_dict()
        weights = self._model.state_dict()
        self._refuse_untrained(key for key in weights if not weights[key].equal(again[key]))
        self._whole = whole
        self._has_all_steps = not stored or len(stored) == _SIGNATURE_OF_STEPS
        steps = import_module("sentence_transformers.sentence_transformer.modules")
        if not self._has_all_steps:
            with self._loading("sentence"):
                self._keep_to_pooling(folder, steps)
        if isinstance(self._model[-1], steps.Normalize):  # A text is normalised, not its windows.
            del self._model[-1]
        is_plain = self._model.modalities == ["text"]  # Windows would cut up a chat's template.
        self._reads_windows = is_plain and isinstance(self._model[0], steps.Transformer)

    def _load(self, folder: Path) -> Any:
        model = self._library.SentenceTransformer(
            str(folder),
            device="cpu",
            local_files_only=True,
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True, "dtype": self._torch.float32},
        )
        return model.float().eval()

    def _keep_to_pooling(self, folder: Path, steps: Any) -> None:
        """Do as for the models of 0.3.0 or, without `whole`, average 256 tokens, as for 0.2.0."""
        reader, pooling = self._model[0], self._model[1]
        length = reader.max_seq_length if self._whole else _FIRST_TOKENS
        reader.processor = self._transformers.AutoTokenizer.from_pretrained(
            folder, model_max_length=length, trust_remote_code=False
        )
        known = ("cls", "lasttoken", "max") if self._whole else ()
        mode = next((mode for mode in known if mode in pooling.pooling_mode), "mean")
        pooling = steps.Pooling(reader.get_embedding_dimension(), mode)
        self._model = self._library.SentenceTransformer(modules=[reader, pooling], device="cpu")

    def _windows(self, texts: list[str]) -> Array:
        """For each text, the sum over its windows of their outputs times their lengths."""
        model = self._model
        if not self._reads_windows:
            return model.encode(texts, show_progress_bar=False)
        tokens = model.preprocess(
            texts,
            prompt=model.prompts.get(model.default_prompt_name),
            processing_kwargs={"text": {"return_overflowing_tokens": self._whole}},
        )
        owners = np.asarray(tokens.pop("overflow_to_sample_mapping", range(len(texts))))
        by_window = {name: cells for name, cells in tokens.items() if self._torch.is_tensor(cells)}
        parts = []
        for part in chunks(len(owners), _TEXT_BATCH):
            batch = {name: cells[part] for name, cells in by_window.items()}
            lengths = batch["attention_mask"].sum(1, keepdim=True)
            outputs = model({**tokens, **batch})["sentence_embedding"][:, : model.truncate_dim]
            parts.append((outputs * lengths).numpy())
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
        outputs = self.describe(["Seven maps of one island."])[0]
        if self._has_all_steps:
            return np.resize(outputs, _SIGNATURE_OF_STEPS)
        return outputs[:_SIGNATURE]
