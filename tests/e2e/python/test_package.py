"""`import ksweep`, with the executable under test."""

import importlib
import os
import sys

import numpy as np
import pytest
from driver import BINARY, ROOT
from folders import Case, write_folder
from functions import python_experiment


@pytest.fixture
def package(ksweep, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python")
    monkeypatch.chdir(ksweep.folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(os, "environ", ksweep.environment | {"KSWEEP_PYTHON": ""})
    module = importlib.import_module("ksweep")
    monkeypatch.setattr(module.command, "EXECUTABLE", BINARY)
    return module


def test_a_run_gives_typed_rows_a_frame_and_its_winners(ksweep, package):
    code = "def k(a, ONE):\n    return np.maximum(a, 0) + ONE"
    path = python_experiment(ksweep, code, "defines: {ONE: 1}\nplots: [{x: n}]")
    results = package.run(path, n=range(8, 17, 8), ONE=np.array([1, 2]), backend="cpu")
    assert results.exit_status == 1 and results.folder.parent == ksweep.folder / "results/test"
    found = [(row["n"], row["ONE"], row["status"], type(row["time_us"])) for row in results.rows]
    assert found == [
        (n, one, status, kind)
        for n in (8, 16)
        for one, status, kind in [(1, "ok", float), (2, "wrong", type(None))]
    ]
    assert results.to_pandas().groupby("n").time_us.count().tolist() == [1, 1]
    assert [each["defines"] for each in results.best()] == [{"ONE": 1}] * 2
    assert len(results.best(only="n == 8")) == 1
    assert results._repr_html_().count("<tr>") == 5 and "image/png" in results._repr_html_()
    again = package.load(results.folder)
    assert (again.rows, again.exit_status) == (results.rows, 1)


def test_a_dictionary_is_an_experiment(ksweep, package):
    ksweep.write("k.py", "def k(a, scale):\n    return a * scale")
    experiment = {
        "source": "k.py",
        "params": {"n": [10, 20], "scale": 1e-5},
        "buffers": {
            "a": {"type": "float", "count": "n"},
            "b": {"type": "float", "count": "n", "role": "out"},
        },
        "args": ["a", {"float": "scale"}],
        "plots": [],
    }
    results = package.run(experiment, out="a folder", restarts=1)
    assert [row["status"] for row in results.rows] == ["unverified"] * 2
    assert sorted(path.name for path in ksweep.folder.iterdir()) == ["a folder", "k.py"]
    with pytest.raises(package.Error, match="did you mean 'source'"):
        package.run({"sorce": "k.py"})
    with pytest.raises(package.Error, match="nowhere"):
        package.load("nowhere")


def test_loading_changes_nothing_and_keeps_text_as_text(ksweep, package):
    cases = [Case({"variant": "<b>"}, 10), Case({"variant": "007"}, status="wrong", reason="<i>")]
    folder = write_folder(ksweep.folder / "run", cases)
    before = sorted(folder.rglob("*"))
    results = package.load(folder)
    assert [row["variant"] for row in results.rows] == ["<b>", "007"]
    assert "&lt;b&gt;" in results._repr_html_() and "<i>" not in results._repr_html_()
    assert sorted(folder.rglob("*")) == before
