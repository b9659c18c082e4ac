"""The compile cache spares compiles, and never serves a kernel other than the one asked for."""

import contextlib
import os
import shutil

import pytest
from driver import Results

SCALE = """
#include "portable.h"
#include "nested/outer.h"
KERNEL scale(input in, output out, int n) { FOR_ITEMS(i, n) out[i] = FACTOR * in[i]; }
"""
SOURCES = "source: {cuda: scale.c, opencl: scale.c, cpu: scale.c}\n"
CALL = """
source: empty.cu
buffers: {spare: {type: float, count: 1, role: scratch}}
steps: [{call: empty, args: [spare]}]
"""


@pytest.fixture
def cache(ksweep):
    """An empty cache of the test's own, and a kernel whose factor is two includes away."""
    ksweep.write("scale.c", SCALE)
    ksweep.write("nested/outer.h", '#include "inner.h"\n')
    ksweep.write("nested/inner.h", "#define FACTOR 2\n")
    folder = ksweep.folder / "cache"
    ksweep.environment = ksweep.environment | {"KSWEEP_CACHE": str(folder)}
    return folder


@pytest.fixture
def compiles(ksweep, cache):
    """How many libraries the C compiler has built since this was last asked."""
    log = ksweep.write("compiles.log", "")
    compiler = ksweep.write("counting-cc", f'#!/bin/sh\necho "$*" >>"{log}"\nexec cc "$@"\n')
    compiler.chmod(0o755)
    ksweep.environment["CC"] = str(compiler)

    def count():
        commands = log.read_text()
        log.write_text("")
        return commands.count("-shared")

    return count


def test_an_edited_include_takes_effect(ksweep, backend, cache):
    path = ksweep.experiment(SOURCES)
    assert ksweep.run(path, *backend.flags).row(status="ok")
    before = (ksweep.folder / "nested/inner.h").stat()
    edited = ksweep.write("nested/inner.h", "#define FACTOR 3\n")
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ksweep.run(path, *backend.flags, status=1).row(status="wrong")


@pytest.mark.parametrize("way", ["macro", "flag"])
def test_an_edited_include_on_a_search_path_takes_effect(ksweep, backend, cache, way):
    by_flag = way == "flag"
    if by_flag and backend.name == "opencl":
        pytest.skip("OpenCL has no -include")
    ksweep.write("nested/outer.h", "" if by_flag else "#define HEADER <found.h>\n#include HEADER\n")
    path = ksweep.experiment(SOURCES + "flags: -Isearched" + by_flag * " -include found.h")
    for factor, status in ((2, "ok"), (3, "wrong")):
        ksweep.write("searched/found.h", f"#define FACTOR {factor}\n")
        assert ksweep.run(path, *backend.flags, status=None).row(status=status)


def test_an_edited_file_that_assembly_includes_takes_effect(ksweep, cache):
    assembly = r"""asm(".data\nfactor: .incbin \"factor.bin\"\n.text"); extern char factor;"""
    ksweep.write("nested/inner.h", assembly + "\n#define FACTOR factor\n")
    path = ksweep.experiment("source: scale.c")
    (ksweep.folder / "factor.bin").write_bytes(b"\2")
    assert ksweep.run(path).row(status="ok")
    (ksweep.folder / "factor.bin").write_bytes(b"\3")
    assert ksweep.run(path, status=1).row(status="wrong")


@pytest.mark.parametrize("compiler", ["nvcc", "nvrtc"])
def test_an_edited_header_that_only_cudas_compiler_finds_takes_effect(ksweep, cache, compiler):
    if not shutil.which("nvcc"):
        pytest.skip("needs the CUDA Toolkit")
    ksweep.write("toolkit/include/cuda.h", "")
    header = ksweep.write("toolkit/include/mine/found.h", "")
    script = f'#!/bin/sh\nexec nvcc -I{header.parent.parent} "$@"\n'
    ksweep.write("toolkit/bin/nvcc", script).chmod(0o755)
    ksweep.write("k.cu", "#include <mine/found.h>\n__global__ void k() {}\n")
    path = ksweep.write("e.yaml", f"{{source: k.cu, compiler: {compiler}, launch: {{items: 1}}}}")
    command = ["plan", path, "--compile", "sm_90"]
    env = {"CUDA_HOME": str(ksweep.folder / "toolkit")}
    process = ksweep(*command, env=env, status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert process.returncode == 0, process.stdout + process.stderr
    header.write_text("#error edited\n")
    ksweep(*command, env=env, status=1)


def test_an_edited_reference_takes_effect(ksweep, cache):
    path = ksweep.experiment("source: twice.c\nreference: {source: scale.c}")
    assert ksweep.run(path).row(status="ok")
    ksweep.write("nested/inner.h", "#define FACTOR 3\n")
    assert ksweep.run(path, status=1).row(status="wrong")


def test_only_defines_cause_compiles_and_only_once(ksweep, compiles):
    path = ksweep.experiment("""
        source: scale.c
        params: {n: [10, 20, 30]}
        defines: {UNROLL: [1, 2]}
        reference: ~
        restarts: 2""")
    ksweep.run(path)
    assert compiles() == 2
    ksweep.run(path, n=40)
    assert compiles() == 0


def test_without_the_cache_every_restart_compiles(ksweep, compiles):
    path = ksweep.experiment("source: scale.c\nreference: ~\nrestarts: 3")
    ksweep.run(path)
    compiles()
    ksweep.run(path, compile_cache="false")
    assert compiles() == 3


@pytest.mark.alone
def test_a_cold_compile_takes_longer_than_a_cached_one(ksweep, backend):
    path = ksweep.experiment("compile_cache: [true, false]")
    ksweep.run(path, *backend.flags, compile_cache="true")
    cached, cold = (float(row["compile_ms"]) for row in ksweep.run(path, *backend.flags).rows)
    assert cold > 2 * cached


def test_runs_can_fill_one_cache_at_once(ksweep, cache):
    path = ksweep.experiment("source: scale.c\ndefines: {UNROLL: {from: 1, to: 6}}")
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(ksweep.started("run", path, "--out", out)) for out in "abc"]
        assert [run.wait() for run in runs] == [0, 0, 0]
    for out in "abc":
        assert len(Results(ksweep.folder / out, None).where(status="ok")) == 6


@pytest.mark.sanitized
def test_a_damaged_cache_is_rebuilt(ksweep, backend, cache):
    path = ksweep.experiment(SOURCES)
    ksweep.run(path, *backend.flags)
    entries = [entry for entry in cache.rglob("*") if entry.is_file()]
    assert entries
    for entry in entries:
        os.truncate(entry, entry.stat().st_size // 2)
    assert ksweep.run(path, *backend.flags).row(status="ok")


def test_the_cache_keeps_to_its_size_and_spares_other_files(ksweep, cache):
    notes = ksweep.write("cache/notes.txt", "mine")
    path = ksweep.experiment("source: scale.c\ndefines: {UNROLL: [1, 2, 3]}\nreference: ~")
    ksweep.run(path)
    cap = sum(entry.stat().st_size for entry in cache.glob("*.bin")) // 2
    ksweep.run(path, env={"KSWEEP_CACHE_SIZE": str(cap)}, UNROLL=4)
    assert len(list(cache.glob("*.bin"))) == 1 and notes.exists()


def test_a_cache_that_cannot_be_written_is_done_without(ksweep, cache):
    cache.write_text("a file, not a folder")
    assert ksweep.run(ksweep.experiment("source: scale.c")).row(status="ok")


def test_a_compiler_that_hangs_or_dies_costs_only_its_case(ksweep):
    for name, action in (("hangs", "exec sleep 600"), ("dies", "kill -ABRT $$")):
        script = f'#!/bin/sh\ncase "$*" in *-shared*) {action};; esac\nexec cc "$@"\n'
        ksweep.write(name, script).chmod(0o755)
    path = ksweep.experiment(f"""
        source: twice.c
        compile_timeout: 3s
        variants:
          ok:
          timeout: {{compiler: {ksweep.folder / "hangs"}}}
          compile_error: {{compiler: {ksweep.folder / "dies"}}}""")
    rows = ksweep.run(path, status=1).rows
    assert [row["status"] for row in rows] == [row["variant"] for row in rows]


@pytest.mark.backends("opencl")
def test_the_pool_builds_just_what_pocl_would_at_each_launch(ksweep, backend, cache):
    """The cache is its own, since a binary from another test would bring that test's builds."""
    if backend.kind != "cpu" or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs PoCL and two cores")
    pocl = ksweep.folder / "pocl"
    ksweep.environment = ksweep.environment | {"POCL_CACHE_DIR": str(pocl)}
    # Some blocks round this up to a grid that PoCL counts as large, which has other code.
    path = ksweep.experiment("params: {n: 65534}\nlaunch: {items: n, block: {from: 1, to: 8}}")

    def builds():
        return {file: file.stat().st_mtime_ns for file in pocl.rglob("*-goffs0*/twice.so")}

    flags = [*backend.flags, "--jobs", 2]  # a pool of one leaves the builds to the launches
    ksweep.write("idle.c", "void idle(float *dst) {}\n")
    text = (ksweep.folder / path).read_text()
    never_launched = ksweep.write("idle.yaml", "reference: {source: idle.c, args: [dst]}\n" + text)
    assert len(ksweep.run(never_launched, *flags, status=1).where(status="wrong")) == 8
    ahead = builds()
    assert len(ahead) == 8
    assert len(ksweep.run(path, *flags).where(status="ok")) == 8
    assert builds() == ahead


def test_a_host_calls_binary_names_its_nvccs_version(ksweep, cache):
    ksweep.write("empty.cu", "void empty(float *) {}")
    file = ksweep.write("call.yaml", CALL)
    process = ksweep("plan", file, "--compile", "sm_90", status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert any(b"nvcc release 1" in entry.read_bytes() for entry in cache.glob("*.bin"))
