"""Sources other than one plain file: joins, raw strings, PTX and cubins."""

import shutil
import subprocess

import pytest
from driver import CASES

RAW_COMMON = """
// It's a "header" that C++ code includes as a string.
R"(
#define FACTOR 2
)"
"""
RAW_KERNEL = """
#include <string>
static const char *unused = "R\\"(";
const std::string source = u8R"cl(
kernel void twice(global const float *in, global float *out, int n) {
    if (get_global_id(0) < n) out[get_global_id(0)] = FACTOR * in[get_global_id(0)] MISTAKE;
})cl";
"""


def test_joined_files_are_one_program(ksweep, backend):
    extension = {"cuda": "cu", "opencl": "cl", "cpu": "c"}[backend.name]
    for factor in (2, 3):
        ksweep.write(f"by-{factor}.h", f"#define FACTOR {factor}")
    body = "KERNEL twice(input a, output b, int n) { FOR_ITEMS(i, n) b[i] = FACTOR * a[i]; }"
    ksweep.write(f"last.{extension}", body)
    path = ksweep.experiment(f"""
        source: {{join: [portable.h, by-$factor.h, last.{extension}]}}
        kernel: twice
        params: {{n: 1000, factor: [2, 3]}}
    """)
    results = ksweep.run(path, *backend.flags, status=1)
    assert [row["status"] for row in results.rows] == ["ok", "wrong"]
    assert list(results.folder.glob("inputs/**/by-3.h"))

    ksweep.write("by-3.h", "#define FACTOR 2")
    assert {row["status"] for row in ksweep.run(path, *backend.flags).rows} == {"ok"}


@pytest.mark.backends("opencl")
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_raw_strings_are_the_program(ksweep, backend, line_end):
    for name, text in {"common.opencl": RAW_COMMON, "host.cpp": RAW_KERNEL}.items():
        (ksweep.folder / name).write_bytes(text.lstrip().replace("\n", line_end).encode())
    path = ksweep.experiment("""
        source: {opencl: {join: [common.opencl, host.cpp]}}
        kernel: twice
        defines: {MISTAKE: ["'+ 0'", "'+ nothing'"]}
    """)
    right, broken = ksweep.run(path, *backend.flags, status=1).rows
    assert right["status"] == "ok"
    assert broken["status"] == "compile_error" and "host.cpp:5" in broken["reason"]


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{join: []}", "{join: [PATH, PATH]}"),
        ("{join: [[twice.cl]]}", "{join: [PATH, PATH]}"),
        ("{join: [twice.cl], cuda: twice.cu}", "{join: [PATH, PATH]}"),
        ("{join: [gone.h, twice.cl]}", "there is no file 'gone.h'"),
        ("{join: [twice.cl, portable.h]}", "which backend"),
        ("[twice.cl, twice.cl]", "join"),
    ],
)
def test_a_bad_join_is_refused(ksweep, source, words):
    assert words in ksweep("plan", ksweep.experiment(f"source: {source}"), status=2).stderr


def compiled(ksweep, target, kind):
    """twice.cu as nvcc builds it."""
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    command = ["nvcc", f"-{kind}", f"-arch={target}", CASES / "twice.cu", "-o", f"twice.{kind}"]
    subprocess.run(command, cwd=ksweep.folder, check=True)
    return ksweep.experiment(f"""
        source: twice.{kind}
        params: {{n: 1000, count: [999, 1000]}}
        args: [src, dst, int: count]
        variants:
          fits: {{}}
          long_count: {{args: [src, dst, long: count]}}
          misspelt: {{kernel: twise}}
    """)


def assert_misfits_are_named(rows):
    reasons = {row["variant"]: row["reason"] for row in rows if row["status"] == "compile_error"}
    assert reasons.keys() == {"long_count", "misspelt"}
    assert "argument 3" in reasons["long_count"] and "4 bytes" in reasons["long_count"]
    assert "twice" in reasons["misspelt"].split("it has")[1]


@pytest.mark.backends("cuda")
@pytest.mark.parametrize("kind", ["ptx", "cubin"])
def test_compiled_code_runs(ksweep, backend, devices, kind):
    target = next(device["target"] for device in devices if device["backend"] == "cuda")
    results = ksweep.run(compiled(ksweep, target, kind), *backend.flags, status=1)
    assert [row["status"] for row in results.where(variant="fits")] == ["wrong", "ok"]
    assert_misfits_are_named(results.rows)


@pytest.mark.sanitized
@pytest.mark.parametrize(("kind", "on_hopper"), [("ptx", "ok"), ("cubin", "skipped")])
def test_compiled_code_is_previewed(ksweep, kind, on_hopper):
    path = compiled(ksweep, "sm_80", kind)
    rows = ksweep.preview(path, target="sm_80", status=1)
    assert rows[0]["status"] == "ok" and int(rows[0]["registers"]) > 0
    assert_misfits_are_named(rows)
    assert ksweep.preview(path, status=1)[0]["status"] == on_hopper


@pytest.mark.sanitized
def test_a_damaged_cubin_is_refused(ksweep):
    path = compiled(ksweep, "sm_90", "cubin")
    cubin = ksweep.folder / "twice.cubin"
    cubin.write_bytes(cubin.read_bytes()[:-40])
    assert all("not a whole cubin" in row["reason"] for row in ksweep.preview(path, status=1))


@pytest.mark.backends("opencl")
def test_a_scalar_does_not_pass_for_a_struct(ksweep, backend):
    kernel = "kernel void twice(global float *a, global float *b, pair n) { b[0] = n.first; }"
    ksweep.write("pair.cl", "typedef struct { int first, second; } pair;\n" + kernel)
    path = ksweep.experiment("source: pair.cl\nkernel: twice")
    assert (
        "argument 3"
        in ksweep.run(path, *backend.flags, status=1).row(status="compile_error")["reason"]
    )


@pytest.mark.backends("cuda", "opencl")
def test_a_call_may_not_change_its_host_copy_of_an_input(ksweep, backend):
    body = "for (int i = 0; i < n; i++) b[i] = 2 * a[i]; a[3] += change;"
    ksweep.write("host.c", f"void f(float *a, float *b, int n, int change) {{ {body} }}")
    path = ksweep.experiment("""
        source: [twice.cu, twice.cl]
        params: {n: 1000, change: [0, 1]}
        steps:
          - {call: f, source: host.c, memory: host, args: [src, dst, int: n, int: change]}
    """)
    kept, changed = ksweep.run(path, *backend.flags, status=1).rows
    assert kept["status"] == "ok" and "src[3] changed" in changed["reason"]
