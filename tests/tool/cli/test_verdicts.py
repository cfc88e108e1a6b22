"""The verdict, and the columns of --scores."""

import tarfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

import ldfa
from ldfa._io.pretrained import Network


def test_the_verdict_gives_the_scores_of_assess(ldfa_says):
    values = np.random.default_rng(0).normal(size=(100, 4))
    np.save("in.npy", values)
    said = ldfa_says("embed in.npy -o out.csv --no-standardize")
    scores = ldfa.assess(values, pd.read_csv("out.csv"))
    assert f"The map keeps {scores.neighbors_kept:.0%} of each row's 10 nearest neighbours," in said
    assert f"{scores.trustworthiness:.2f} for trustworthiness" in said


def test_wide_rows_are_judged_where_the_fit_saw_them_and_the_verdict_says_so():
    rng = np.random.default_rng(0)
    rows = 6 * rng.normal(size=(8, 400))[np.arange(400) % 8] + rng.normal(size=(400, 400))
    assert "neighbours on 50 principal components" in ldfa.embed(rows).verdict


def test_one_far_row_among_thousands_draws_both_the_warning_and_the_verdict():
    rows = np.random.default_rng(0).normal(size=(8000, 5))
    rows[1001] += 300
    with pytest.warns(ldfa.NoveltyWarning, match="1 of 7,000 rows"):
        assert "unusually far" in ldfa.embed(rows[:1000]).transform(rows[1000:]).verdict


@pytest.mark.parametrize("method", ["fast", "ldfa", "rlgs"])
def test_scores_find_wrong_labels_and_fill_in_absent_ones(ldfa_says, digits, method):
    values, truth = digits
    labels = truth.astype(str).astype(object)
    labels[10:200:19], labels[400:] = ((truth[10:200:19] + 3) % 10).astype(str), ""
    pd.DataFrame(values).add_prefix("p").assign(digit=labels).to_csv("in.csv", index=False)
    ldfa_says(f"embed in.csv -o out.csv --label digit --scores --method {method}")
    written = pd.read_csv("out.csv")
    added = ["faithfulness", "novelty", "vote", "vote_share", "suspect", "duplicate_of"]
    assert list(written) == ["digit", "dim1", "dim2", *added]
    assert written["suspect"][10:200:19].sum() >= 9
    assert written["suspect"].sum() <= 16
    assert np.mean(written["vote"][400:] == truth[400:]) > 0.85
    assert written["novelty"].median() == pytest.approx(1)


def test_compare_needs_no_labels_and_with_them_adds_their_scores(ldfa_says, digits):
    np.savez("in.npz", x=digits[0][:150], y=digits[1][:150])
    line = "compare in.npz -o r --repeats 1 --methods FastLDFA,PCA,Unreduced"
    ldfa_says(line)
    scores = pd.read_csv("r/scores.csv").set_index(["metric", "method"])["value"]
    assert scores["trustworthiness", "FastLDFA"] > scores["trustworthiness", "PCA"]
    assert list(scores[:, "Unreduced"]) == pytest.approx([1, 1, 1], abs=1e-3)
    ldfa_says(f"{line} --label y")
    assert {"1-NN mean", "purity mean", "global order mean"} < set(pd.read_csv("r/summary.csv"))


@pytest.mark.slow
@pytest.mark.xdist_group("network")
def test_a_model_knows_its_network_even_if_moved(ldfa_says, tiny_network):
    Path("photos").mkdir()
    for number, colour in enumerate(np.random.default_rng(0).integers(255, size=(25, 3))):
        Image.new("RGB", (150, 140), tuple(colour)).save(f"photos/{number}.png")
    assert "--features pretrained" in ldfa_says("embed photos -o out.csv")
    network = tiny_network()
    ldfa_says(f"embed photos -o out.csv --features {network} --save m")
    network.rename("moved")
    assert "no folder named" in ldfa_says("transform m photos -o new.csv", 1)
    other = f"transform m photos -o new.csv --features {tiny_network(1)}"
    assert "is not the network" in ldfa_says(other, 1)
    ldfa_says("transform m photos -o new.csv --features moved")
    pd.testing.assert_frame_equal(pd.read_csv("new.csv"), pd.read_csv("out.csv"))


@pytest.mark.xdist_group("network")
def test_photo_classes_left_out_of_the_fit_are_novel(ldfa_says, data_dir):
    seen, unseen = ["Leopards", "camera", "ketch", "sunflower"], ["elephant", "ferry", "lotus"]
    taken = Counter()
    with tarfile.open(data_dir / "stand-ins/caltech-101.tar.gz") as archive:
        for member in archive:
            kind = Path(member.name).parent.name
            if member.isfile() and taken[kind] < 16 * (kind in seen) + 6 * (kind in unseen):
                taken[kind] += 1
                home = Path("old" if kind in seen and taken[kind] <= 12 else "new", kind)
                home.mkdir(parents=True, exist_ok=True)
                (home / f"{taken[kind]}.jpg").write_bytes(archive.extractfile(member).read())
    ldfa_says("embed old -o old.csv --features pretrained --save m")
    assert "rows are far" in ldfa_says("transform m new -o new.csv --scores")
    new = pd.read_csv("new.csv")
    assert roc_auc_score(new["label"].isin(unseen), new["novelty"]) > 0.9


CLASSES = np.arange(450) % 3
NOISE = np.random.default_rng(0).normal(size=(450, 30))


@pytest.mark.parametrize(
    ("values", "said"),
    [
        (np.repeat(NOISE[:50], 9, axis=0), "no clear gap was found"),
        (
            NOISE + 9 * np.eye(30)[CLASSES],
            "3 groups are apart in the data, with 150 rows each",
        ),
        (NOISE + 9 * np.eye(30)[CLASSES] * (np.arange(30) < 2), "3 groups are apart"),
    ],
)
def test_the_verdict_counts_the_groups_in_three_sentences(values, said):
    with warnings.catch_warnings(action="ignore"):
        verdict = ldfa.embed(values).verdict
    assert said in verdict
    assert verdict.count(". ") == 2


@pytest.mark.parametrize("size", [1, 2, 4])
def test_a_small_class_that_lies_apart_is_not_suspect(size):
    rare = np.arange(200) < size
    made = ldfa.embed(NOISE[:200, :5] + 12 * rare[:, None], label=rare, scores=True, method="rlgs")
    assert not made.table["suspect"].any()


def test_letter_case_makes_no_class_unless_its_rows_lie_apart():
    values = NOISE[:, :3] + 9 * np.eye(3)[CLASSES]
    sloppy = np.where(np.arange(450) % 7, np.array([*"abc"])[CLASSES], np.array([*"ABC"])[CLASSES])
    with pytest.warns(ldfa.ReadingWarning, match="labels as one"):
        table = ldfa.embed(values, label=sloppy, scores=True, method="rlgs").table
    assert (set(table["vote"]), table["suspect"].sum(), list(table["label"])) == (
        {*"abc"},
        0,
        list(sloppy),
    )
    genotypes = np.array(["AA", "Aa", "aa"])[CLASSES]
    table = ldfa.embed(values, label=genotypes, scores=True, method="rlgs").table
    assert np.mean(table["vote"] == genotypes) > 0.99


def test_compare_keeps_to_its_rows_however_many_classes_there_are(ldfa_says):
    np.savez("in.npz", x=NOISE, y=np.arange(450) // 2)
    said = ldfa_says("compare in.npz -o r --label y --methods PCA --repeats 1 --max-rows 40")
    assert "draws of 40 rows" in said


@pytest.mark.slow
@pytest.mark.xdist_group("network")
@pytest.mark.parametrize("kind", ["DeiT", "ViTMAE", "PoolFormer"])
def test_a_network_gives_its_channels_and_the_same_on_each_load(kind):
    library = pytest.importorskip("transformers")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 32}
    sizes = {"depths": [1] * 4, "hidden_sizes": [8, 8, 8, 16]} if kind == "PoolFormer" else sizes
    head = "Model" if kind == "ViTMAE" else "ForImageClassification"
    getattr(library, kind + head)(getattr(library, f"{kind}Config")(**sizes)).save_pretrained("net")
    library.ViTImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained("net")
    first, second = Network("net").signature(), Network("net").signature()
    assert np.linalg.norm(first) == pytest.approx(1, abs=1e-4)  # all of its 16 channels
    np.testing.assert_allclose(first, second, atol=1e-4)
