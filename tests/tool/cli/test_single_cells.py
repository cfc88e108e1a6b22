"""Single cells, in the forms in which they are published."""

import gzip
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from sklearn.decomposition import PCA
from sklearn.neighbors import kneighbors_graph

import ldfa
from ldfa._tool.reading import ReadOptions, read_samples

anndata, h5py = map(pytest.importorskip, ("anndata", "h5py"))

RNG = np.random.default_rng(0)
KINDS = np.arange(320) % 4
PROFILES = RNG.gamma(0.5, 2, 150) * RNG.lognormal(0, 0.5, (4, 150))
COUNTS = RNG.poisson(PROFILES[KINDS] * RNG.lognormal(1.5, 0.7, (320, 1)))
TOTALS = COUNTS.sum(axis=1, keepdims=True)
LEVELS = np.log1p(COUNTS / TOTALS * np.median(TOTALS))
GENES = [f"G{number}" for number in range(150)]


def cells(values=COUNTS):
    notes = pd.DataFrame({"kind": KINDS.astype(str)}, [f"c{n}" for n in range(320)])
    return anndata.AnnData(values, notes, pd.DataFrame(index=GENES))


def test_raw_counts_are_normalised_in_cell_files_and_in_a_table_when_asked():
    Path("run").mkdir()
    with gzip.open("run/matrix.mtx.gz", "wb") as file:
        io.mmwrite(file, sparse.coo_matrix(np.r_[COUNTS.T, np.full((1, 320), 9000)]))
    Path("run/barcodes.tsv").write_text("".join(f"c{n}\n" for n in range(320)))
    genes = "".join(f"id{gene}\t{gene}\tGene Expression\n" for gene in GENES)
    Path("run/features.tsv").write_text(genes + "CD3\tCD3\tAntibody Capture\n")
    expected = ldfa.RLGS().fit_transform(LEVELS)
    for data, flags in (cells(), {}), ("run", {}), (COUNTS, {"counts": True}):
        found = ldfa.embed(data, method="rlgs", **flags).coordinates
        np.testing.assert_allclose(found, expected, atol=1e-4)


def ten_x_file(rows, path="run.h5"):
    counts = sparse.csr_array(COUNTS[rows])
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with h5py.File(path, "w") as file:
        for name in "data", "indices", "indptr":
            file[f"matrix/{name}"] = getattr(counts, name)
        file["matrix/shape"] = counts.shape[::-1]
        file["matrix/barcodes"] = np.array([f"c{n}" for n in range(counts.shape[0])], "S")
        lists = {"id": "id{}", "name": "{}", "feature_type": "Gene Expression"}
        for name, form in lists.items():
            file[f"matrix/features/{name}"] = np.array(list(map(form.format, GENES)), "S")
    return path


def ten_x_folder(rows, path):
    Path(path).mkdir(parents=True)
    io.mmwrite(f"{path}/matrix.mtx", sparse.coo_matrix(COUNTS[rows].T))
    Path(path, "barcodes.tsv").write_text("".join(f"c{n}\n" for n in range(320)[rows]))
    Path(path, "genes.tsv").write_text("".join(f"id{gene}\t{gene}\n" for gene in GENES))


@pytest.mark.parametrize(
    ("given", "matrices"),
    [
        ("run", ["outs/{}_feature_bc_matrix", "outs/{}_feature_bc_matrix.h5"]),
        ("run/outs", ["outs/count/{}_feature_bc_matrix.h5"]),
        ("run/outs", ["outs/per_sample_outs/a/count/sample_{}_feature_bc_matrix"]),
        ("run/filtered_gene_bc_matrices", ["{}_gene_bc_matrices/GRCh38"]),
    ],
)
def test_a_runs_folder_is_read_from_its_filtered_matrix(given, matrices):
    for name in matrices:
        write = ten_x_file if name.endswith(".h5") else ten_x_folder
        write(slice(30), f"run/{name.format('filtered')}")
        write(slice(50), f"run/{name.format('raw')}")
    Path(given, "tissue_lowres_image.png").touch()
    found = read_samples(given, ReadOptions())
    np.testing.assert_array_equal(found.values.toarray(), COUNTS[:30])


def test_a_run_of_several_samples_names_their_matrices():
    for sample in "a", "b":
        ten_x_file(slice(30), f"outs/{sample}/sample_filtered_feature_bc_matrix.h5")
    with pytest.raises(ValueError, match=r"Name one .*outs/a/sample.*outs/b/sample"):
        ldfa.embed("outs")


@pytest.mark.parametrize("array", ["X", "raw"])
def test_sample_tags_change_neither_the_map_nor_the_names_nor_a_genes_colours(array):
    var = pd.DataFrame({"feature_types": "Gene Expression"}, ["CMO301", *GENES])
    var.iloc[0] = "Multiplexing Capture"
    plain = cells()
    tagged = anndata.AnnData(np.c_[3000 * (np.arange(320) < 99), COUNTS], plain.obs, var)
    tagged.raw = tagged.copy()
    wanted = ldfa.embed(plain, method="rlgs", clusters=True)
    with pytest.warns(ldfa.ReadingWarning, match="not genes: CMO301"):
        made = ldfa.embed(tagged, array=array, method="rlgs", clusters=True)
    pd.testing.assert_frame_equal(made.table, wanted.table)
    np.testing.assert_array_equal(*(m._pictures("G3")[0].colouring.cells for m in (made, wanted)))
    # A model that has the tags among its features still gets them.
    with_tags = ldfa.embed(anndata.AnnData(tagged.X, plain.obs, var[[]]), method="rlgs")
    np.testing.assert_allclose(with_tags.transform(tagged).coordinates, with_tags.coordinates)


def test_cell_rangers_h5_is_read_as_its_counts():
    found = ldfa.embed(ten_x_file(slice(None)), method="rlgs").coordinates
    np.testing.assert_allclose(found, ldfa.RLGS().fit_transform(LEVELS), atol=1e-4)


@pytest.mark.parametrize("array", ["raw", "counts", "X"])
def test_an_atlas_by_gene_ids_takes_a_10x_file_whichever_matrix_was_mapped(array):
    data = cells(np.log1p(1e4 * COUNTS / TOTALS))
    data.var_names, data.layers["counts"] = [f"id{gene}" for gene in GENES], COUNTS
    data.raw = anndata.AnnData(COUNTS, var=data.var)
    atlas = ldfa.embed(data, array=array, method="rlgs")
    for new in ten_x_file(slice(50)), data[:50]:
        np.testing.assert_allclose(
            atlas.transform(new).coordinates, atlas.coordinates[:50], atol=1e-4
        )


def test_counts_are_refused_by_an_atlas_whose_normalising_cannot_be_repeated():
    with pytest.raises(ValueError, match="These are raw counts"):
        ldfa.embed(cells(LEVELS - LEVELS.mean(axis=0)), method="rlgs").transform(cells())


def test_a_map_that_follows_the_totals_says_so():
    with pytest.warns(ldfa.DataWarning, match="like totals.*--counts"):
        ldfa.embed(COUNTS)


@pytest.mark.filterwarnings("error:Neighbours have like totals")
def test_whole_measurements_are_not_taken_for_counts():
    rng = np.random.default_rng(0)
    lengths = np.outer(2 ** (np.arange(300) % 3), rng.uniform(20, 200, 24))
    assert "3 groups" in ldfa.embed((lengths * rng.normal(1, 0.08, (300, 24))).round()).verdict


def test_later_cells_may_lack_a_few_genes_but_not_be_normalised_already():
    atlas = ldfa.embed(cells(sparse.csr_matrix(COUNTS))[:200], label="kind")
    with pytest.warns(ldfa.ReadingWarning, match="G0, G1"):
        later = atlas.transform(
            cells(sparse.csr_matrix(COUNTS))[200:, 2:], missing="impute", scores=True
        )
    assert np.mean(later.table["vote"] == later.table["kind"]) > 0.9
    with pytest.raises(ValueError, match="fitted on raw counts"):
        atlas.transform(cells(LEVELS))


def test_cells_of_a_type_that_the_atlas_lacks_get_no_vote():
    atlas = ldfa.embed(cells()[(np.arange(320) < 200) & (KINDS < 3)], label="kind")
    with pytest.warns(ldfa.NoveltyWarning):
        later = atlas.transform(cells()[200:], scores=True)
    unvoted = (later.table["vote"] == "").groupby(KINDS[200:] == 3).mean()
    assert unvoted[True] > 0.9 > 0.1 > unvoted[False]
    assert "unusually far" in later.verdict


@pytest.mark.parametrize("with_loadings", [True, False])
def test_components_on_other_axes_are_refused(with_loadings):
    def reduced(part):
        pca = PCA(10).fit(part.X)
        part.obsm["X_pca"] = pca.transform(part.X)
        part.varm = {"PCs": pca.components_.T} if with_loadings else {}
        return part

    whole = reduced(cells(LEVELS)[:200].copy())
    atlas = ldfa.embed(whole, array="X_pca", method="rlgs")
    np.testing.assert_allclose(atlas.transform(whole[:50]).coordinates, atlas.coordinates[:50])
    with pytest.raises(ValueError, match="X_pca has its own axes"):
        atlas.transform(reduced(cells(LEVELS)[200:].copy()))


def test_a_graph_may_hold_similarities_and_its_cells_are_matched_by_name():
    data, distances = cells(), kneighbors_graph(LEVELS, 30, mode="distance")
    links = distances.copy()
    links.data = np.exp(-np.square(links.data / links.data.mean()) * 4)
    data.obsp["distances"], data.obsp["links"] = distances, links
    order = RNG.permutation(320)
    for key in data.obsp:
        made = ldfa.embed(data, array=key, metric="precomputed")
        assert bool(made._model.schema.top_similarity) == (key == "links")
        assert ldfa.assess(LEVELS, made.coordinates).trustworthiness > 0.83
        again = made.transform(data[order].copy())
        np.testing.assert_array_equal(again.coordinates, made.coordinates[order])


def test_a_gene_colours_by_its_symbol_or_from_the_raw_matrix():
    data = cells(LEVELS)
    data.raw = data.copy()
    data = data[:, :20].copy()
    data.var["feature_name"] = [f"symbol{number}" for number in range(20)]
    made = ldfa.embed(data, method="rlgs")
    for name, gene in ("symbol3", 3), ("G100", 100):
        shades = made.plot(color=name).axes[0].collections[1].get_array()
        np.testing.assert_allclose(np.sort(shades), np.sort(LEVELS[:, gene]))


def test_a_file_converted_from_r_is_written(ldfa_says):
    data = cells(LEVELS)
    data.raw = data.copy()
    data.write_h5ad("in.h5ad")
    with h5py.File("in.h5ad", "a") as file:
        del file["raw/var"]
        file["raw"].create_group("var")["_index"] = np.array(GENES, h5py.string_dtype())
    ldfa_says("embed in.h5ad -o out.h5ad --method rlgs")
    assert list(anndata.read_h5ad("out.h5ad").raw.var_names) == GENES


@pytest.mark.slow
@pytest.mark.parametrize("output", ["out.h5ad", "out.xlsx"])
def test_a_full_disk_is_one_line_before_the_fit(output):
    np.save("in.npy", LEVELS)
    done = subprocess.run(
        [sys.executable, "-m", "ldfa", "embed", "in.npy", "-o", output],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert done.stderr.splitlines()[1:] == [f"ldfa: error: {output}: File too large"]
    assert [path.name for path in Path().iterdir()] == ["in.npy"]
