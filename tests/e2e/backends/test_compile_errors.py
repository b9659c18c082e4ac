"""The reason for a failed compile names the user's own file, line and define."""

import shutil

import pytest

HEADER = """
// A parameter may have the name of a define.
static inline DEVICE int first(int i, int width, int lanes) { return i / width * lanes * STEP; }
"""
KERNEL = """
#include "portable.h"
#ifdef __CUDACC__
#define DEVICE __device__
#else
#define DEVICE
#endif
#include "warning (1)/lanes.h"
#ifndef TILE
#define TILE 4
#endif
KERNEL k(input in, output out, int n) {
    FOR_ITEMS(i, n) out[i] = TILE * in[first(i, 1, 1)];
#if TILE == 8
    out[0] = TILE * in;
#endif
    char divides[TILE % 4 ? -1 : 1];
    out[0] = STEP * FACTOR;
}
"""
EXPERIMENT = """
source: {cuda: k.c, opencl: k.c, cpu: k.c}
kernel: k
reference: ~
defines: {STEP: 1, FACTOR: 1}
variants:
  one: {defines: {width: 4}}
  two: {defines: {width: 4, lanes: float}}
  mistake: {defines: {TILE: 8}}
  bad_size: {defines: {TILE: 3}}
  bad_value: {defines: {FACTOR: float}}
"""
LINES = {"mistake": 14, "bad_size": 16, "bad_value": 17}


@pytest.fixture
def experiment(ksweep):
    ksweep.write("warning (1)/lanes.h", HEADER)
    ksweep.write("k.c", KERNEL)
    return ksweep.experiment(EXPERIMENT)


def assert_causes(reasons):
    for variant, names in {"one": "define 'width' is", "two": "'width' and 'lanes'"}.items():
        assert "lanes.h:2" in reasons[variant] and names in reasons[variant]
        assert "param" in reasons[variant]
    for variant, line in LINES.items():
        assert f"k.c:{line}:" in reasons[variant] or f"k.c({line})" in reasons[variant]
        assert "another name" not in reasons[variant]
    assert not [each for each in reasons.values() if "scratch" in each or "tempfile" in each]


@pytest.mark.sanitized
def test_only_a_define_that_clashes_is_blamed(ksweep, backend, experiment):
    rows = ksweep.run(experiment, *backend.flags, status=1).rows
    assert_causes({row["variant"]: row["reason"] for row in rows})


def test_a_clash_is_found_with_clang(ksweep, experiment):
    if not shutil.which("clang"):
        pytest.skip("needs clang")
    rows = ksweep.run(experiment, "--backend", "cpu", status=1, compiler="clang").rows
    assert_causes({row["variant"]: row["reason"] for row in rows})


@pytest.mark.parametrize("compiler", ["nvrtc", "nvcc"])
def test_a_clash_is_found_with_cudas_compilers(ksweep, experiment, compiler):
    flags = ["--backend=cuda", f"--set=compiler={compiler}", "--only=variant in [one, bad_size]"]
    process = ksweep("plan", experiment, *flags, "--compile=sm_90", status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    output = process.stdout + process.stderr
    assert output.count("another name") == 1 and "k.c(16)" in output
    assert "lanes.h:2, which k.c includes: the define 'width'" in output
