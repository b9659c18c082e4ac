"""Flags reach the compiler as they were meant, and ksweep adds only those that a source needs."""

import pytest

KERNEL = """
#include "portable.h"
#include <gain.h>
#ifndef A
#define A 1
#endif
#ifndef B
#define B 1
#endif
KERNEL k(input in, output out, int n) { FOR_ITEMS(i, n) out[i] = GAIN * (A) / (B) * in[i]; }
"""


@pytest.mark.sanitized
def test_flags_may_be_empty_several_or_hold_a_space(ksweep, backend):
    ksweep.write("k.c", KERNEL)
    ksweep.write("my headers/gain.h", "#define GAIN 2\n")
    path = ksweep.experiment("""
        source: {cuda: k.c, opencl: k.c, cpu: k.c}
        kernel: k
        params: {n: 100, folder: "'my headers'"}
        variants:
          text:
            params: {extra: ["''", "'-DA=3 -D B=3'"]}
            flags: -I$folder $extra
          list:
            flags: [-I, my headers, "", -DA=5 - 1, "-DB=4  -DUNUSED"]""")
    assert [row["status"] for row in ksweep.run(path, *backend.flags).rows] == ["ok"] * 3


def test_libs_may_be_empty_or_several(ksweep):
    path = ksweep.experiment("""
        source: twice.c
        params: {n: 100, more: ["''", "'m pthread'"]}
        libs: $more""")
    assert len(ksweep.run(path).where(status="ok")) == 2


OPENMP = {
    "float comp_gain, omp, omp_gain; // #pragma omp parallel": False,
    'const char *text = "no omp here";': False,
    "#pragma omp declare simd\nint f(int);": True,
    '_Pragma("omp declare simd") int f(int);': True,
    "#include <omp.h>": True,
}


def test_openmp_is_turned_on_only_by_its_own_words(ksweep):
    for number, text in enumerate(OPENMP):
        ksweep.write(f"{number}.c", text + "\nvoid k(void) {}\n")
    # Only -fopenmp brings -pthread, which defines this.
    check = ksweep.write("check.h", "#ifdef _REENTRANT\n#error threads\n#endif\n").name
    text = f"source: $which.c\nkernel: k\nflags: -include {check}\nrestarts: 1\n"
    path = ksweep.write("e.yaml", text + f"params: {{which: {list(range(len(OPENMP)))}}}")
    rows = ksweep.run(path, status=1).rows
    assert [row["status"] == "compile_error" for row in rows] == list(OPENMP.values())


@pytest.mark.backends("opencl")
def test_a_missing_extension_skips_only_the_case_that_needs_it(ksweep, backend):
    source = """
        #pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void twice(global const float *in, global float *out, int n) {
            int i = get_global_id(0);
            if (i < n) out[i] = (T)2 * in[i];
        }"""
    ksweep.write("k.cl", source)
    path = ksweep.experiment("""
        source: k.cl
        kernel: twice
        defines: {T: [half, half_or_so]}""")
    half, mistake = ksweep.run(path, *backend.flags, status=1).rows
    assert mistake["status"] == "compile_error"
    if half["status"] == "ok":
        pytest.skip("the device has cl_khr_fp16")
    assert half["status"] == "skipped" and "cl_khr_fp16" in half["reason"]


@pytest.mark.backends("opencl")
@pytest.mark.parametrize(
    "mistake", ["#error half of a tile is missing", "int size = sub_group_size;", "hal f;"]
)
def test_a_mistake_is_not_taken_for_a_missing_extension(ksweep, backend, mistake):
    ksweep.write(
        "k.cl", f"kernel void twice(global float *in, global float *out, int n) {{\n{mistake}\n}}"
    )
    path = ksweep.experiment("source: k.cl\nkernel: twice")
    assert ksweep.run(path, *backend.flags, status=1).row()["status"] == "compile_error"
