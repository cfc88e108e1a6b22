"""Sentence networks, as tiny untrained ones whose outputs are worked out here step by step."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

import ldfa
from ldfa._io.pretrained import SentenceNetwork

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("network")]

PROBE = "Seven maps of one island."


class Folder:
    """A network that lower-cases, adds a prompt, takes the first token and has a dense layer."""

    def __init__(self, path):
        self.torch, library = map(pytest.importorskip, ("torch", "transformers"))
        self.weights = pytest.importorskip("safetensors.torch")
        library.set_seed(0)
        sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = library.BertConfig(vocab_size=13, initializer_range=0.5, **sizes)
        self.path, self.bert = path, library.BertModel(config).eval()
        self.bert.save_pretrained(path)
        (path / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]))
        with (path / "vocab.txt").open("a") as file:
            file.writelines(f"\n{word}" for word in "abcdefgh")
        self.write("tokenizer_config.json", tokenizer_class="BertTokenizer", do_lower_case=False)
        self.tokenizer = library.AutoTokenizer.from_pretrained(path)
        self.write("sentence_bert_config.json", max_seq_length=8, do_lower_case=True)
        self.write(
            "config_sentence_transformers.json", prompts={"p": "h "}, default_prompt_name="p"
        )
        self.write("1_Pooling/config.json", word_embedding_dimension=16, pooling_mode="cls")
        self.write("2_Dense/config.json", in_features=16, out_features=4)
        self.dense = self.torch.nn.ModuleDict({"linear": self.torch.nn.Linear(16, 4)})
        self.weights.save_model(self.dense, path / "2_Dense/model.safetensors")
        kinds = {"": "Transformer", "1_Pooling": "Pooling", "2_Dense": "Dense", "3": "Normalize"}
        steps = [
            {"name": kind, "path": place, "type": f"sentence_transformers.models.{kind}"}
            for place, kind in kinds.items()
        ]
        (path / "modules.json").write_text(json.dumps(steps))

    def write(self, name, **settings):
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_text(json.dumps(settings))

    def states(self, text):
        return self.bert(**self.tokenizer(text, return_tensors="pt")).last_hidden_state[0].detach()

    def output(self, text):
        return self.dense["linear"](self.states(text)[0]).tanh().detach()


@pytest.fixture
def folder(tmp_path):
    pytest.importorskip("sentence_transformers")
    return Folder(tmp_path)


def test_every_step_is_run_and_a_long_text_is_read_to_its_end(folder):
    found = SentenceNetwork(str(folder.path)).describe(["a B c d e f g", "A b", "?"])
    windows = 8 * folder.output("h a b c d e") + 4 * folder.output("f g")
    expected = normalize([windows, folder.output("h a b"), np.zeros(4)])
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("whole", [True, False])
def test_a_model_of_an_earlier_release_keeps_the_steps_that_it_was_fitted_with(folder, whole):
    def pooled(text):
        states = folder.states(text)
        return normalize([states[0] if whole else states.mean(0)])[0]

    texts = [f"{first} {second} C" for first in "abcde" for second in "fgh"]
    made = ldfa.embed(np.array(list(map(pooled, texts))), method="rlgs", standardize=False)
    signature = pooled(PROBE).tolist()
    stored = {"text": "note", "features": str(folder.path), "signature": signature}
    vars(made._model.schema).update(stored, kind="table", whole_texts=whole)
    placed = made.transform(pd.DataFrame({"note": texts}))
    np.testing.assert_allclose(placed.coordinates, made.coordinates, atol=1e-4)


def brings_code(folder):
    (folder.path / "step.py").write_text(f"open({str(folder.path / 'ran')!r}, 'w')")
    (folder.path / "modules.json").write_text('[{"name": "0", "path": "", "type": "step.Step"}]')


def brings_a_pickle(folder):
    (folder.path / "2_Dense/model.safetensors").unlink()
    folder.torch.save(folder.dense.state_dict(), folder.path / "2_Dense/pytorch_model.bin")


def instructs_the_loader(folder):
    folder.write("sentence_bert_config.json", model_args={"weights_only": False})


def lacks_a_weight(folder):
    weights = folder.bert.state_dict()
    del weights["encoder.layer.0.output.dense.weight"], weights["pooler.dense.weight"]
    folder.weights.save_file(weights, folder.path / "model.safetensors")


def lacks_its_steps(folder):
    (folder.path / "modules.json").unlink()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (brings_code, "step.Step"),
        (brings_a_pickle, "is a pickle"),
        (instructs_the_loader, "could make it run code"),
        (lacks_a_weight, "lacks 1 of its weights"),
        (lacks_its_steps, "lacks modules.json"),
    ],
)
def test_a_network_that_is_unsafe_or_incomplete_is_refused(folder, spoil, said):
    spoil(folder)
    with pytest.raises(ValueError, match=said):
        SentenceNetwork(str(folder.path))
    assert not Path(folder.path, "ran").exists()
