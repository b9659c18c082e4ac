"""The gallery's experiments of one kernel each: at a small size, every variant is right."""

import os
from collections import defaultdict

import pytest
from driver import status_with
from test_experiments import run

kernels_only = pytest.mark.backends("cuda", "opencl")
cpu_only = pytest.mark.backends("cpu")
TWO_THREADS = "ok" if len(os.sched_getaffinity(0)) > 1 else "invalid"


def statuses(results):
    """For each variant, the statuses of its cases."""
    found = defaultdict(set)
    for row in results.rows:
        found[row["variant"]].add(row["status"])
    return {variant: " ".join(sorted(each)) for variant, each in found.items()}


def all_ok(variants):
    return dict.fromkeys(variants.split(), "ok")


@kernels_only
def test_fold(ksweep, backend):
    results = run(ksweep, backend, "fold", n=100, iterations=2048)
    assert statuses(results) == all_ok("fold used private_array") | {"unused": "unverified"}


@kernels_only
def test_census(ksweep, backend):
    only = "block_x == 32 and block_y == 4"
    results = run(ksweep, backend, "census", "--only", only, width=70, height=45, side=19)
    assert [row["status"] for row in results.rows] == ["ok"] * 4


@kernels_only
def test_transpose(ksweep, backend):
    results = run(ksweep, backend, "transpose", side=256, band=2)
    assert statuses(results) == all_ok("memcpy copy tiled_copy naive tiled padded wide")


@pytest.mark.backends("cuda", "opencl", "vulkan", "cpu")
def test_stream(ksweep, backend):
    results = run(ksweep, backend, "stream", n=2**14, largest=2**17, part=3000, block=256)
    driver = "" if backend.name == "cpu" else "memcpy"
    assert statuses(results) == all_ok(f"{driver} copy mul add triad dot warm_triad")


def test_self_numbers(ksweep, backend):
    results = run(ksweep, backend, "self-numbers", n=7 * 2**14)
    assert statuses(results) == all_ok("plain decades segments")


@kernels_only
def test_compile_time(ksweep, backend):
    rows = run(ksweep, backend, "compile-time", STAGES=16).rows
    assert [row["status"] for row in rows] == ["ok"] * 2
    assert all(float(row["compile_ms"]) > 0 for row in rows)


@cpu_only
def test_matvec5(ksweep, backend):
    results = run(ksweep, backend, "matvec5", n=480, threads=1)
    assert statuses(results) == all_ok("scalar vectorised blas") | {
        "sse": status_with("sse2"),
        "avx2": status_with("avx2 fma"),
        "avx512": status_with("avx512f"),
    }


@cpu_only
def test_cache_retention(ksweep, backend):
    results = run(ksweep, backend, "cache-retention", n=3 * 2**16, output_kib="16,48")
    expected = all_ok("plain blocked prefetched") | {"streamed": status_with("sse2")}
    assert statuses(results) == expected


@cpu_only
def test_spin_wait(ksweep, backend):
    found = statuses(run(ksweep, backend, "spin-wait", turns=21))
    assert found.pop("pause") == (TWO_THREADS if status_with("sse2") == "ok" else "skipped")
    assert found == dict.fromkeys(["bare", "yield", "futex"], TWO_THREADS)
