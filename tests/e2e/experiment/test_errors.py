"""A bad file is refused with its place, its line and advice, before anything runs."""

import re

import numpy as np
import pytest

pytestmark = pytest.mark.sanitized

DST = "dst: {type: float, count: n, role: out}"


def with_source_buffer(keys):
    return f"buffers:\n  src: {{{keys}}}\n  {DST}"


# The text, with » before the place of the error, and a pattern for the message and hint.
MISTAKES = [
    ("title: x\n»repetitons: 20", "did you mean 'repetitions'"),
    ("title: x\n»title: y", "repeated"),
    ("version: »2\nnew_key: 1", "version 2"),
    ("timeout: »30", "unit"),
    ("restarts: »0", "whole number"),
    ("cache: »clod", "did you mean 'cold'"),
    ("backend: [cuda, »opnecl]", "did you mean 'opencl'"),
    ("steps: »[]", "no operation"),
    ("observe: [»enrgy]", "did you mean 'energy'"),
    ("variants: {a: {»restarts: 2}}", "top level"),
    ("variants: {a: {source: twice.c, backend: »cuda}}", "no source for cuda"),
    ("variants: {a: {buffers: {src: {»placment: ~}}}}", "did you mean 'placement'"),
    ("source: »missing.cu", "missing.cu"),
    ("source: [twice.cu, »names.cu]", "cuda"),
    ("kernel: gemm<»$tile>", "tile"),
    ("params: {n: 2 * »sise, size: 1}", "did you mean 'size'"),
    ("params: {n: 1, layout: »rows}", "rows"),
    ("params: {»n: m + 1, m: n}", "cycle|itself|depends"),
    ("params: {n: 1, »time_us: 2}", "time_us"),
    ("params: {n: 1, »block: 2}", "block"),
    ("params: {n: 1, »unused: [1, 2]}", "defines"),
    ("source: twice.cl\nlaunch: {items: n, threads: »[1, 2]}", "'threads' reaches no.*defines"),
    ("source: twice.c\nlaunch: {block: »{x: [1, 2]}}", "'block' reaches no.*defines"),
    ("source: twice.c\ntimer: »[events, host]", "'timer' reaches no"),
    ("source: twice.cu\ncompiler: »[gcc, clang]", "'compiler' reaches no"),
    ("params: {n: 9, size: 1}\ntitle: $$5 at »$sise", "did you mean 'size'"),
    ("plots: [{x: n, title: 'at »${m}'}]", "unknown name 'm'"),
    ("params: {n: 2^32 »* 2^32}", "overflow"),
    ("args: [src, dst, »quaternion: n]", "unknown type 'quaternion'.*float, double"),
    ("args: [src, dst, complex64: »n]", "cannot be complex.*float2"),
    ("args: [src, dst, float4: »n]", "single value.*float2: "),
    ("args: [src, »nullptr, int: n]", "written as null"),
    (with_source_buffer("type: »quaternion, count: n"), "unknown type.*float, double"),
    ("args: [src, dst, float: »-3.5e+38]", "fits float(?!.*ceil_div)"),
    ("args: [src, dst, int64: 2»^63]", "fits int64"),
    ("args: [src, dst, uint64: »-1]", "fits uint64"),
    ("args: [src, dst, int: »-inf]", "fits int32"),
    (with_source_buffer("type: float, count: 2»^63"), "overflow"),
    ("params: {n: {from: 9, to: »1}}", "empty|no values"),
    ("params: {n: {from: 1, to: 9, step: »0}}", "step"),
    ("params: {n: {from: 1, to: 9, times: »1}}", "times"),
    ("params: {n: 1, shape: [{a: 1}, »{b: 2}]}", "same|'a'|'b'"),
    ("where:\n  - »! n", "not a"),
    ("where: [backend == »cdua]", "did you mean 'cuda'"),
    ("where: [n > 1 »&& n < 9]", "'and'"),
    ("launch: {items: »ceil_div(n, 4)}", "quotes"),
    ("launch: {items: n, block: »0}", "1 or more|positive|least|from 1"),
    ("launch: {items: n, block: »16x16}", "a shape is"),
    ("launch: {items: n, block: »32..256}", "a range is"),
    ("launch: {items: n, block: »2.5}", "whole"),
    ("launch: {items: n, grid: »4}", "items.*grid|grid.*items"),
    ("launch: {items: n, block: auto, shared: 4 »* block}", "auto"),
    ("args: [»scr, dst, int: n]", "did you mean 'src'"),
    ("args: [src, dst, »n]", "int: n"),
    ("args: [src, dst, int »n]", "'int: n'"),
    ("args: [src, dst, »itn: n]", "did you mean 'int'"),
    ("args: [src, dst, int: »2147483648]", "fit"),
    ("args: [src, dst, uint: »-1]", "fit"),
    ("args: [src, dst, int: »0.5]", "whole|fit"),
    ("args: [src »+ 1001, dst, int: n]", "1001|1,001"),
    (with_source_buffer("type: »flaot, count: n"), "did you mean 'float'"),
    (with_source_buffer("type: float, count: n »/ 3"), "whole"),
    (with_source_buffer("type: float, count: »-1"), "-1"),
    (with_source_buffer("type: float, count: 2»^62"), "overflow|too large"),
    (with_source_buffer("type: float, count: n, role: »output"), "out"),
    (with_source_buffer("type: float, count: n, role: inout, rtol: »-1"), "negative|or more|least"),
    (with_source_buffer("type: float, »size: n"), "did you mean 'count'"),
    (with_source_buffer("type: float, count: n, init: »zeros"), "a number such as 0"),
    (with_source_buffer("type: uint8, count: n, init: »256"), "fit"),
    (with_source_buffer("type: float, count: n, init: {file: »missing.npy}"), "missing.npy"),
    (with_source_buffer("type: float, count: n, placement: »texture"), "KS_TABLE"),
]


@pytest.mark.parametrize(("marked", "pattern"), MISTAKES, ids=[text for text, _ in MISTAKES])
def test_a_mistake_is_located_and_explained(ksweep, marked, pattern):
    before = marked[: marked.index("»")].split("\n")
    text, line, column = marked.replace("»", ""), len(before), len(before[-1]) + 1
    process = ksweep("plan", ksweep.experiment(text), status=2)
    message, excerpt, pointer = process.stderr.splitlines()
    place, _, cause = message.partition(": error: ")
    assert re.search(pattern, cause + pointer), process.stderr
    assert place == f"test.yaml:{line}:{column}", process.stderr
    assert excerpt == f"{line:5} | {text.splitlines()[line - 1].expandtabs(1)}"
    assert pointer.index("^") == len(f"{line:5} | ") + column - 1
    assert process.stdout == ""


@pytest.mark.parametrize("text", ["", "# nothing\n", "- a\n", "title: x\n", "\0\1\2"])
def test_a_file_that_is_no_experiment(ksweep, text):
    assert "odd.yaml" in ksweep("run", ksweep.write("odd.yaml", text), status=2).stderr
    assert not (ksweep.folder / "results").exists()


@pytest.mark.parametrize(
    ("flags", "pattern"),
    [
        (["--set", "m=1"], "nothing named 'm'"),
        (["--set", "n"], "NAME=VALUE"),
        (["--only", "m > 1"], "unknown name 'm'"),
        (["--only", "n > 1000"], "no case"),
        (["--backend", "cdua"], "cuda"),
        (["--repetitions", "0"], "whole number"),
        (["--restart", "2"], "--restarts"),
        (["--out"], "--out"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_usage(ksweep, flags, pattern):
    assert re.search(pattern, ksweep("run", ksweep.experiment(), *flags, status=2).stderr)
    assert not (ksweep.folder / "results").exists()


@pytest.mark.parametrize(
    ("array", "cut", "pattern"),
    [
        (np.zeros(1000, "i4"), 0, "int32|i4"),
        (np.zeros(999, "f4"), 0, "999"),
        (np.zeros(1000, "f4"), 4, "data.npy"),
        (np.zeros(1000, "f4"), 4100, "data.npy"),
    ],
    ids=["type", "count", "cut short", "header cut short"],
)
def test_a_data_file_that_does_not_fit_its_buffer(ksweep, array, cut, pattern):
    data = ksweep.folder / "data.npy"
    np.save(data, array)
    data.write_bytes(data.read_bytes()[: -cut or None])
    path = ksweep.experiment(with_source_buffer("type: float, count: n, init: {file: data.npy}"))
    assert re.search(pattern, ksweep("run", path, "--backend", "cpu", status=2).stderr)


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ("#ifdef X\n#endif\n # define TILE 8", 2),
        ("#ifndef TILE\n#define TILE 8\n#endif", 0),
        ("enum { GIVEN = TILE };\n#undef TILE\n#define TILE 8", 0),
        ("// #define TILE 8\n#define TILES 8", 0),
    ],
)
def test_a_define_that_the_source_would_replace(ksweep, lines, status):
    ksweep.write("own.c", lines + "\nvoid twice(float *src, float *dst, int n) {}")
    path = ksweep.experiment("source: own.c\ndefines: {TILE: [16, 32]}")
    assert ("#ifndef TILE" in ksweep("plan", path, status=status).stderr) == bool(status)
