"""Fixtures that run the ksweep named by $KSWEEP as a user would.

`ksweep` runs commands in an empty folder. `backend` repeats a test on the CPU and on OpenCL's CPU
device; with --gpu, on CUDA and OpenCL's GPU instead, and tests without a backend are left out.
Vulkan needs sources of its own, so it runs only the tests whose `backends` marker names it.
"""

import fcntl
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import skips
from driver import CASES, ROOT, Backend, Ksweep

CACHES = ROOT / "build/test-caches"
ON_CPU = [Backend("cpu", "cpu"), Backend("opencl", "cpu"), Backend("vulkan", "cpu")]
ON_GPU = [Backend("cuda", "gpu"), Backend("opencl", "gpu"), Backend("vulkan", "gpu")]
USUAL = ["cuda", "opencl", "cpu"]
# Where Vulkan's validation layer is installed, any message from it ends the worker.
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_SETTINGS_PATH": str(ROOT / "tests/support/vk_layer_settings.txt"),
}

# Drawing takes longer than most runs, so only the files of tests that look at images find gnuplot.
DRAWN = {"breakdown", "claims", "commands", "compare", "docs", "figures", "findings"}
DRAWN |= {"gallery_steps", "install", "published", "report", "best", "speedups", "styles"}
DRAWN |= {"package"}


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="test CUDA and OpenCL on a GPU")
    parser.addoption("--strict-skips", action="store_true", help="fail skips that skips.py lacks")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if item.config.getoption("strict_skips") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not skips.is_allowed(item.name, reason):
            report.outcome = "failed"
            report.longrepr = f"{reason}\ntests/support/skips.py does not allow this skip."


def pytest_generate_tests(metafunc):
    if "backend" not in metafunc.fixturenames:
        return
    only = metafunc.definition.get_closest_marker("backends")
    backends = ON_GPU if metafunc.config.getoption("gpu") else ON_CPU
    backends = [each for each in backends if each.name in (only.args if only else USUAL)]
    metafunc.parametrize("backend", backends or [None], indirect=True, ids=str)


def pytest_collection_modifyitems(config, items):
    def applies(item):
        if "backend" not in item.fixturenames:
            return not config.getoption("gpu")
        parameters = item.callspec.params
        backend, case = parameters["backend"], parameters.get("case")
        return backend and (not hasattr(case, "backends") or backend.name in case.backends)

    for item in items:
        if config.getoption("gpu") and item.get_closest_marker("alone_on_a_gpu"):
            item.add_marker("alone")
    # Those that run alone come last, where they keep no other test waiting.
    items[:] = sorted(filter(applies, items), key=lambda x: bool(x.get_closest_marker("alone")))


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory):
    """A temporary folder that all processes of this test run share. With $KSWEEP_TEST_FOLDER,
    so do several runs, and their `turn` lock."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    return Path(os.environ.get("KSWEEP_TEST_FOLDER", shared))


@pytest.fixture(scope="session")
def environment():
    """Compiling is most of the tests' time, so the caches last until `make clean`. ksweep's keys
    hold its build id, so a change to a backend still compiles everything again."""
    caches = {"KSWEEP_CACHE": "ksweep", "POCL_CACHE_DIR": "pocl"}
    folders = {name: str(CACHES / folder) for name, folder in caches.items()}
    return os.environ | folders | VALIDATION | {"KSWEEP_PYTHON": sys.executable}


@pytest.fixture(autouse=True)
def turn(request, common_folder):
    """Holds a lock that tests share, unless they are marked `alone`."""
    with open(common_folder / "turn.lock", "a") as lock:
        alone = request.node.get_closest_marker("alone")
        fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield


@pytest.fixture(scope="session")
def path_without_gnuplot(tmp_path_factory):
    """$PATH, with each folder that holds gnuplot replaced by links to its other programs."""

    def without(folder):
        if not (folder / "gnuplot").exists():
            return folder
        links = tmp_path_factory.mktemp("bin")
        for name in set(os.listdir(folder)) - {"gnuplot"}:
            os.symlink(folder / name, links / name)
        return links

    return ":".join(str(without(Path(folder))) for folder in os.get_exec_path())


@pytest.fixture
def ksweep(request, tmp_path, tmp_path_factory, environment):
    """With a device lock of its own, so that tests do not wait for each other."""
    own = {"KSWEEP_LOCKS": str(tmp_path_factory.mktemp("locks"))}
    if request.module.__name__.removeprefix("test_") not in DRAWN:
        own["PATH"] = request.getfixturevalue("path_without_gnuplot")
    shares = "PYTEST_XDIST_WORKER" in os.environ and not request.node.get_closest_marker("alone")
    return Ksweep(tmp_path, environment | own, shares_cores=shares)


@pytest.fixture(scope="session")
def devices(common_folder, environment):
    return Ksweep(common_folder, environment).table("devices", "--csv")


@pytest.fixture
def backend(request, devices):
    wanted = request.param
    if not any(Backend(device["backend"], device["kind"]) == wanted for device in devices):
        pytest.skip(f"no {wanted.name} device of kind {wanted.kind}")
    return wanted


def write_data(folder):
    """The files that types.yaml reads."""
    folder.mkdir()
    types = {"float": "f4", "double": "f8", "half": "f2"}
    types |= {
        f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
    }
    for stem, values in {"count": np.arange(101), "seven": np.full(101, 7)}.items():
        for name, dtype in types.items():
            np.save(folder / f"{stem}-{name}.npy", values.astype(dtype))
            values.astype(dtype).tofile(folder / f"{stem}-{name}.raw")
        upper_halves = values.astype("f4").view("u2")[1::2]
        upper_halves.tofile(folder / f"{stem}-bfloat16.raw")


@pytest.fixture(scope="session")
def cases(common_folder):
    """A copy of cases/, with its data files."""
    folder = common_folder / "cases"
    with open(common_folder / "cases.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            shutil.copytree(CASES, folder)
            write_data(folder / "data")
    return folder
