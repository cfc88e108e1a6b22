"""What a run is taken to depend on."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from ldfa._suite import fingerprints
from ldfa._suite.fingerprints import code_fingerprint, dependencies, homes_of
from ldfa._suite.methods import estimator_class
from ldfa._suite.planning import job_settings as jobs
from ldfa._suite.planning.config import read_config
from ldfa._suite.planning.plan import Plan
from ldfa._suite.planning.report_plan import report_job

ROOT = Path(__file__).parents[2]
METHOD = "class Mine:\n    def fit_transform(self, X): ...\n"


def forget():
    for cached in dependencies, estimator_class, fingerprints._read, fingerprints._locate:
        cached.cache_clear()


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def write_files(**sources):
        for name, source in sources.items():
            (file := tmp_path / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
            file.write_text(source)
            os.utime(file.parent, (0, len(source)))  # Python lists a folder again when this changes
        forget()

    yield write_files
    forget()


def test_docstrings_and_comments_do_not_count_but_code_does(write, tmp_path):
    write(
        plain="def f():\n    return 1\nclass C:\n    pass",
        documented='"""A."""\ndef f():\n    """B."""\n    return 1  # c\nclass C:\n    """D."""',
        changed="def f():\n    return 2\nclass C:\n    pass",
    )
    names = "plain", "documented", "changed"
    plain, documented, changed = (code_fingerprint(tmp_path / f"{name}.py") for name in names)
    assert plain == documented != changed


@pytest.mark.parametrize(
    ("statement", "reached"),
    [
        ("import helper", {"helper"}),
        ("def late():\n    from helper import X", {"helper"}),
        ("import importlib\nimportlib.import_module('helper')", {"helper"}),
        ("import tools.inner as inner", {"tools/__init__", "tools/inner", "tools/deep/last"}),
        ("from tools import inner", {"tools/__init__", "tools/inner", "tools/deep/last"}),
        ("from tools.deep.last import X", {"tools/__init__", "tools/deep/last"}),
    ],
)
def test_exactly_the_files_that_are_imported_count(write, tmp_path, statement, reached):
    sources = dict.fromkeys(["helper", "unused", "tools/__init__", "tools/deep/last"], "X = 1\n")
    sources["tools/inner"] = "from .deep import last\n"  # `deep` has no __init__.py
    write(mine=statement, **sources)
    before, counted = code_fingerprint(tmp_path / "mine.py"), set()
    for name, source in sources.items():
        write(**{name: source + "EDITED = True\n"})
        counted |= {name} if code_fingerprint(tmp_path / "mine.py") != before else set()
        write(**{name: source})
    assert counted == reached


def test_packages_count_by_version_with_those_that_they_require(write, tmp_path, monkeypatch):
    write(mine="import os\nfrom sklearn.decomposition import PCA", other="import numpy")
    files = tmp_path / "mine.py", tmp_path / "other.py"
    packages = dependencies(files[0]).packages
    assert packages.items() >= {(name, version(name)) for name in ("scikit-learn", "scipy")}
    assert not {"torch", "joblib"} & packages.keys()
    before, release = list(map(code_fingerprint, files)), fingerprints._release
    monkeypatch.setattr(
        fingerprints, "_release", lambda n: ("9", []) if n == "scipy" else release(n)
    )
    forget()
    assert [code_fingerprint(f) == old for f, old in zip(files, before, strict=True)] == [
        False,
        True,
    ]


def test_only_umaps_runs_depend_on_umap():
    umap, pca = (
        dependencies(*homes_of(f"ldfa.baselines.{name}", "estimator")).packages
        for name in ("UMAP", "PCA")
    )
    assert {"umap-learn", "pynndescent"} <= umap.keys() - pca.keys()


@pytest.fixture
def tool_files(monkeypatch):
    """The names of the tool's files that have gone into a fingerprint so far."""
    read, seen = fingerprints._read, set()

    def noting(path):
        if "_tool" in path.relative_to(ROOT).parts:
            seen.add(path.name)
        return read(path)

    monkeypatch.setattr(fingerprints, "_read", noting)
    dependencies.cache_clear()
    return seen


def plan_of(**datasets):
    config = read_config(ROOT / "config", "open") | {"repeats": 1, "data_dir": "no-such-folder"}
    config["datasets"] |= datasets
    return Plan(config, root=ROOT)


def test_no_job_of_the_papers_depends_on_the_tool(tool_files):
    plan = plan_of()
    targets = [target for target in plan.targets if target not in plan.on_request]
    assert {"fig06", "fig12", "fig23", "rlgs"} <= set(targets)
    for batch in plan.batches:
        if batch.partition("/")[0] in targets:
            jobs.embed_job(plan, batch)
    for target in targets:
        jobs.table_job(plan, target)
        jobs.figure_jobs(plan, target)
        for dataset in plan.datasets_of(target):
            plan.data.features_job(dataset, "pixels")
    plan.data.census_job()
    jobs.judge_job(plan)
    report_job(plan)
    # The other rules' fingerprints are of what their scripts import.
    dependencies(*ROOT.glob("workflow/scripts/*.py"))
    assert tool_files == set()


def test_a_users_data_set_depends_on_the_readers(tool_files):
    plan_of(mine={"path": "mine.csv"}).data.features_job("mine", "pixels")
    assert {"table.py", "numbers.py", "arrays.py", "workbooks.py"} <= tool_files


@pytest.mark.parametrize("change", [{"path": __file__}, {"standardize": True}])
def test_runs_on_data_that_is_prepared_depend_on_the_preparation(tool_files, change):
    plan = plan_of(umist={"source": "faces.UMIST"} | change)
    tasks = jobs.embed_job(plan, "fig13/pca/0")["tasks"]
    assert [task["run"]["draw"]["dataset"] for task in tasks if task["preparation"]] == ["umist"]
    assert {"preparation.py", "imputation.py"} <= tool_files


def test_a_file_is_named_with_its_class_or_alone_if_it_has_one(write):
    write(**{"a/method": METHOD, "b/method": METHOD + METHOD.replace("Mine", "Other")})
    assert estimator_class("a/method.py") is estimator_class("a/method.py:Mine")
    assert estimator_class("b/method.py:Mine") is not estimator_class("a/method.py:Mine")
    for name, cause in {"b/method.py": "2 transformers", "c.py:Mine": "no file"}.items():
        with pytest.raises(ValueError, match=cause):
            estimator_class(name)


@pytest.mark.parametrize("module", ["ldfa._gone", "ldfa._gone.deeper", "no_such_package"])
def test_a_fingerprint_of_no_module_is_an_error(module):
    with pytest.raises(ValueError, match="There is no module"):
        code_fingerprint("ldfa._rlgs", module)
