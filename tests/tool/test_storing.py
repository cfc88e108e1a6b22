import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ldfa import LDFA, RLGS, FastLDFA, load, save
from ldfa.baselines import PCA

FIXTURES = Path(__file__).parents[1] / "models"


@pytest.mark.parametrize(
    "model",
    [
        LDFA(
            3, hidden_layers=[np.int64(9), 5], local_rank=2, center_codes=True, constraint="degree"
        ),
        LDFA(n_steps=2, penalty="printed", hidden_layers=np.array([4]), device="cpu"),
        LDFA(n_steps=0, random_state=np.random.RandomState(3)),
        FastLDFA(4, n_neighbors=7, exaggeration=np.float32(2)),
        FastLDFA(1, n_jobs=None),
        RLGS(5, sigma=30.0, mu=2, gamma=0.5, sigma_scale=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_every_option_and_all_fitted_state_survive(model, digits, tmp_path):
    table = pd.DataFrame(digits[0][:120]).add_prefix("pixel é")
    model.set_output(transform="pandas").fit(table[:80])
    save(model, tmp_path / "model")
    loaded = load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.transform(table), model.transform(table), check_exact=True)
    ours, theirs = loaded.__getstate__(), model.__getstate__()
    if isinstance(theirs.get("random_state"), np.random.RandomState):
        assert ours.pop("random_state").rand() == theirs.pop("random_state").rand()
    np.testing.assert_equal(ours, theirs)


def test_a_model_without_a_map_survives(digits, tmp_path):
    model = LDFA(out_of_sample=False).fit(digits[0][:50])
    save(model, tmp_path / "model")
    np.testing.assert_array_equal(
        load(tmp_path / "model").transform(digits[0][:50]), model.embedding_
    )


def test_a_scaler_before_the_model_survives(digits, tmp_path):
    pipeline = make_pipeline(StandardScaler(), RLGS()).fit(digits[0][:50])
    save(pipeline, tmp_path / "model")
    np.testing.assert_array_equal(
        load(tmp_path / "model").transform(digits[0]), pipeline.transform(digits[0])
    )


def rewritten(path, change):
    with zipfile.ZipFile(FIXTURES / "v1-rlgs.ldfa") as source, zipfile.ZipFile(path, "w") as copy:
        members = {name: source.read(name) for name in source.namelist()}
        for name, content in change(members).items():
            copy.writestr(name, content)
    return path


def test_a_newer_format_says_to_upgrade(tmp_path):
    def newer(members):
        return {"header.json": json.dumps(json.loads(members["header.json"]) | {"version": 99})}

    with pytest.raises(ValueError, match=r"format version 99.*Upgrade"):
        load(rewritten(tmp_path / "model", newer))


def test_truncated_damaged_and_foreign_files_get_a_clear_message(tmp_path):
    whole, foreign = (FIXTURES / "v1-fast.ldfa").read_bytes(), io.BytesIO()
    np.savez(foreign, values=np.eye(3))
    flipped = whole[:3000] + bytes(byte ^ 1 for byte in whole[3000:3400]) + whole[3400:]
    for content in b"", b"a,b\n1,2\n", whole[:-50], whole[:500], flipped, foreign.getvalue():
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(ValueError, match="not an ldfa model, or is truncated"):
            load(tmp_path / "model")


def test_one_flipped_bit_in_an_arrays_header_is_damage(digits, tmp_path):
    save(RLGS(9).fit(digits[0]), tmp_path / "model")
    intact = (tmp_path / "model").read_bytes()
    for before, after in [
        (b"(500, 9)", b"(100, 9)"),
        (b"'<f8'", b"'>f8'"),
        (b"(9, 64)", b"(1, 64)"),
    ]:
        assert before in intact
        (tmp_path / "model").write_bytes(intact.replace(before, after, 1))
        with pytest.raises(ValueError, match="damaged"):
            load(tmp_path / "model")


def test_loading_runs_no_code(tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    pickled = io.BytesIO()
    np.save(pickled, np.array([Marker()]))
    with pytest.raises(ValueError, match="not an ldfa model"):
        load(
            rewritten(
                tmp_path / "model", lambda members: members | {"arr_0.npy": pickled.getvalue()}
            )
        )
    assert not (tmp_path / "ran").exists()


def test_a_failed_save_keeps_the_old_file(digits, tmp_path, monkeypatch):
    path = tmp_path / "model"
    path.write_text("old")
    with pytest.raises(NotFittedError):
        save(RLGS(), path)
    with pytest.raises(TypeError, match="not this PCA"):
        save(PCA().fit(digits[0]), path)
    monkeypatch.setattr(np.lib.format, "write_array", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        save(RLGS().fit(digits[0][:20]), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
