"""Input that is suspect, huge or not ours to change."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from ldfa import LDFA, FastLDFA
from ldfa._checks import data
from ldfa._compute import memory
from ldfa._neighbours import projection


@pytest.mark.parametrize("fill", [9999, -9999, 1e36])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_fill_value_is_named(make, digits, fill, form):
    values = digits[0][:100].copy()
    values[60, 20] = fill
    with pytest.warns(UserWarning, match="at row 60, column 20"):
        make().fit(form(values))


def test_several_fill_values_are_counted_and_the_column_is_named(make, digits):
    table = pd.DataFrame(digits[0][:100]).add_prefix("p")
    table.loc[10:19, "p3"] = -9999
    with pytest.warns(UserWarning, match="-9999 at row 10, column 'p3'.* 9 more rows"):
        make().fit(table)


@pytest.mark.parametrize("graph", [lambda x: kneighbors_graph(x, 5), lambda x: cdist(x, x)])
def test_a_graph_given_as_samples_is_pointed_out(make, digits, graph):
    with pytest.warns(UserWarning, match="like a neighbour graph.*read as 60 features"):
        make().fit(graph(digits[0][:60]))


@pytest.mark.parametrize("stays_sparse", [False, True])
def test_unsorted_read_only_sparse_input_is_not_written_to(make, digits, stays_sparse, monkeypatch):
    monkeypatch.setattr(projection, "_MOST_DENSIFIED_ENTRIES", 1 if stays_sparse else 2**25)
    columns = np.tile(np.arange(64, dtype=np.int32)[::-1], 100)
    matrix = sparse.csr_array((digits[0][:100, ::-1].flatten(), columns, np.arange(0, 6401, 64)))
    for part in (matrix.data, matrix.indices, matrix.indptr):
        part.flags.writeable = False
    model = make().fit(matrix)
    np.testing.assert_array_equal(model.transform(matrix), model.embedding_)
    assert matrix.indices[0] == 63


def test_a_wrong_width_is_refused_without_a_look_at_each_cell(make, digits, monkeypatch):
    model = make().fit(digits[0][:50])
    monkeypatch.setattr(data.np, "ndenumerate", None)
    with pytest.raises(ValueError, match="63 features"):
        model.transform(digits[0][:, 1:])


def test_an_annotated_matrix_is_refused_unread(make):
    class AnnData:
        obsm = None

    with pytest.raises(TypeError, match=r"AnnData\. Pass its \.X"):
        make().fit(AnnData())


@pytest.mark.parametrize("kind", [LDFA, FastLDFA])
def test_far_too_many_neighbours_are_refused_with_the_estimate(kind):
    with pytest.raises(ValueError, match=r"n_neighbors=1000 on 5,000 rows means 5\.0 billion"):
        kind(n_neighbors=1000).fit(np.zeros((5000, 3)))


@pytest.mark.parametrize("n_rows", [40, 400])
def test_millions_of_sparse_columns_are_refused_with_the_estimate(make, n_rows, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 16 * 10**9)
    with pytest.raises(MemoryError, match=r"would take \d+\.\d GB"):
        make().fit(sparse.eye_array(n_rows, 2**24, format="csr"))
