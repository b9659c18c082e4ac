"""The shipped experiments that have steps, at small and awkward sizes."""

import shutil

import pytest
from test_experiments import run

on_devices = pytest.mark.backends("cuda", "opencl")


def check(results, variants):
    """Every case is right, and these are the variants."""
    assert [row for row in results.rows if row["status"] != "ok"] == []
    assert {row["variant"] for row in results.rows} == set(variants.split())
    if shutil.which("gnuplot"):  # a GPU machine may lack it
        assert list(results.folder.glob("figures/*.png"))


@pytest.mark.backends("cuda", "opencl", "vulkan")
def test_reduction(ksweep, backend):
    only = "OP == sum or variant in [copy_back, sequential, vectors, one_launch]"
    results = run(ksweep, backend, "reduction", "--only", only, n=70_003, BLOCK=64)
    everywhere = "copy_back divergent strided sequential add_on_load many_per_thread vectors"
    more = {"cuda": "unrolled last_warp shuffles one_launch cub", "opencl": "unrolled"}
    check(results, f"{everywhere} {more.get(backend.name, '')}")
    assert {row["max_error"] for row in results.rows} == {"0"}


def test_aircraft_noise(ksweep, backend):
    only = "T == double or variant in [block_each, host]"
    results = run(ksweep, backend, "aircraft-noise", "--only", only, observers=130, segments=300)
    kernels = "two_kernels one_kernel local_memory block_each"
    check(results, "host" if backend.name == "cpu" else kernels)


@on_devices
def test_fusion(ksweep, backend):
    results = run(ksweep, backend, "fusion", side="33,128")
    check(results, "separate merged single_pass" + " as_graph cublas" * (backend.name == "cuda"))


@on_devices
def test_ragged_batch(ksweep, backend):
    results = run(ksweep, backend, "ragged-batch", arrays="1,21")
    check(results, "launch_each block_each thread_each")


@on_devices
def test_quadrant_swap(ksweep, backend):
    check(run(ksweep, backend, "quadrant-swap", side="6,72"), "copies elements vectors")


@on_devices
def test_overlap(ksweep, backend):
    results = run(ksweep, backend, "overlap", n=2**13, rounds=10)
    assert {row["memory"] for row in results.rows} == {"pinned", "host"}
    assert {row["status"] for row in results.rows} == {"ok"}
