"""What a Python run records, and how its interpreter is shared."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from driver import Results, wait_until
from functions import python_experiment


def test_the_inputs_folder_is_enough_to_run_again(ksweep):
    code = """
        import importlib
        from parts import (
            one,
        )
        ZERO = importlib.import_module("by" + "_name").ZERO
        import os
        SECRET = os.path.exists(".env") and open(".env").read()
        TABLE = np.load("tab" + "le.npy")
        def k(a):
            import late
            return late.clip(a, ZERO) + one.ONE * TABLE[0] * int(open("factor.txt").read())
    """
    files = {
        "parts/__init__.py": "",
        "parts/one.py": "from .two import TWO\nONE = TWO - 1",
        "parts/two.py": "TWO = 2",
        "factor.txt": "1",
        ".env": "",
        "by_name.py": "ZERO = 0",
        "late.py": "from numpy import maximum as clip",
    }
    for name, text in files.items():
        ksweep.write(name, text)
    np.save(ksweep.folder / "table.npy", np.ones(1, "f4"))
    first = ksweep.run(python_experiment(ksweep, code))
    assert f"numpy {np.__version__}" in str(first.provenance["compilers"])
    assert not [*ksweep.folder.rglob("__pycache__"), *first.folder.rglob(".env")]
    moved = shutil.move(first.folder / "inputs", ksweep.folder / "elsewhere")
    (ksweep.folder / "factor.txt").unlink()
    assert ksweep.run(Path(moved) / "test.yaml").row()["status"] == "ok"


def test_an_edit_is_never_served_from_cached_bytecode(ksweep):
    helper = ksweep.write("helper.py", "ONE = 1")
    path = python_experiment(ksweep, "from helper import ONE\nk = lambda a: np.maximum(a, 0) + ONE")
    subprocess.run([sys.executable, "-m", "py_compile", helper], check=True)
    assert ksweep.run(path).row()["status"] == "ok"
    before = helper.stat()
    helper.write_text("ONE = 2")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ksweep.run(path, status=1).row()["status"] == "wrong"


def test_an_edit_during_the_run_changes_nothing(ksweep):
    helper = ksweep.write("helper.py", "ONE = 1")
    code = f"""
        from helper import ONE
        def k(a):
            open({str(helper)!r}, "w").write("ONE = 2")
            return np.maximum(a, 0) + ONE
    """
    assert ksweep.run(python_experiment(ksweep, code), restarts=3).row()["status"] == "ok"


def test_a_source_may_have_the_name_of_a_package(ksweep):
    keys = "source: numpy.py\nkernel: k\nreference: {source: right.py, kernel: right}"
    path = python_experiment(ksweep, "def k(a):\n    return np.maximum(a, 0) + 1", keys)
    (ksweep.folder / "k.py").rename(ksweep.folder / "numpy.py")
    assert ksweep.run(path).row()["status"] == "ok"


@pytest.mark.sanitized
def test_the_library_is_imported_once_and_cases_share_nothing(ksweep):
    starts = ksweep.folder / "starts"
    script = f'#!/bin/sh\necho >> "{starts}"\nexec "{sys.executable}" "$@"'
    ksweep.write("python", script).chmod(0o755)
    code = """
        assert not hasattr(np, "mark")
        np.mark = True
        def k(a, FAIL):
            assert not FAIL
            return np.maximum(a, 0) + 1
    """
    path = python_experiment(ksweep, code, "defines: {FAIL: [0, 1], OTHER: [1, 2]}")
    results = ksweep.run(path, restarts=3, status=1, env={"KSWEEP_PYTHON": "./python"})
    assert [row["status"] for row in results.where(FAIL=0)] == ["ok", "ok"]
    assert starts.read_text() == "\n"


@pytest.mark.sanitized
def test_a_killed_interpreter_is_replaced(ksweep):
    noted = ksweep.folder / "id"
    ksweep.write("python", f'#!/bin/sh\necho $$ >> "{noted}"\nexec "{sys.executable}" "$@"').chmod(
        0o755
    )
    path = python_experiment(
        ksweep, "k = lambda a: np.maximum(a, 0) + 1", "spacing: 0.3s\nrestarts: 6"
    )
    journal = ksweep.folder / "out/journal.jsonl"
    with ksweep.started("run", path, "--out", "out", env={"KSWEEP_PYTHON": "./python"}) as process:
        wait_until(lambda: journal.exists() and '"restart"' in journal.read_text())
        os.kill(int(noted.read_text()), signal.SIGKILL)
        assert process.wait() == 0
    assert Results(ksweep.folder / "out", None).row()["status"] == "ok"
    assert not [each for each in noted.read_text().split() if Path("/proc", each).exists()]
