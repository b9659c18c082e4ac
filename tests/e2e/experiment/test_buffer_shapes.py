"""A buffer's shape, what a .npy file tells about a buffer, and NAME.count."""

import re

import numpy as np
import pytest

pytestmark = pytest.mark.sanitized

OUT = "dst: {type: float, count: src.count, role: out}"
COUNTED = "args: [src, dst, int: src.count]\nreference: {source: twice.c, kernel: twice}\n"


def plan(ksweep, text):
    return ksweep.table("plan", ksweep.experiment(COUNTED + text), "--csv", "--backend", "cpu")


def test_a_npy_file_gives_type_and_shape(ksweep, backend):
    for rows in (3, 50):
        src = np.arange(rows * 7, dtype="f4").reshape(rows, 1, 7)
        dst = 2 * src
        dst[2, 0, 5] += rows == 3
        np.save(ksweep.folder / f"src{rows}.npy", np.asfortranarray(src))
        np.save(ksweep.folder / f"dst{rows}.npy", dst)
    path = ksweep.experiment("""
        params: {rows: [3, 50], n: dst.count}
        buffers:
          src: {init: {file: src$rows.npy}}
          dst: {role: out, expected: dst$rows.npy}
        launch: {items: src.count, block: 64}
        work: {bytes: 4 * (src.count + dst.count)}
        reference: ~
    """)
    results = ksweep.run(path, *backend.flags, status=1)
    assert results.row(rows=50, n=350)["status"] == "ok"
    assert results.row(rows=3, n=21)["reason"].startswith("dst[2, 0, 5] is 38, expected 39")


def test_a_variant_replaces_a_count_by_a_shape_and_back(ksweep):
    rows = plan(
        ksweep,
        "params: {n: 6}\ndefines: {A: src.count, B: dst.count}\n"
        "buffers: {src: {type: float, shape: [2, n]}, dst: {type: float, count: 12, role: out}}\n"
        "variants: {a: ~, b: {buffers: {src: {count: 5}, dst: {shape: [n, 1, 7]}}}}",
    )
    assert [(row["A"], row["B"]) for row in rows] == [("12", "12"), ("5", "42")]


def test_where_reads_counts_also_of_another_variants_buffer(ksweep):
    rows = plan(
        ksweep,
        f"params: {{n: [2, 3, 4]}}\nbuffers: {{src: {{type: float, shape: [n, n]}}, {OUT}}}\n"
        "where: [dst.count > 4, spare.count < 4]\n"
        "variants: {a: ~, b: {buffers: {spare: {type: int, count: n, role: scratch}}}}",
    )
    assert [(row["variant"], row["n"]) for row in rows] == [("a", "3"), ("a", "4"), ("b", "3")]


def test_a_count_is_no_part_of_a_cases_id(ksweep):
    def ids(size):
        buffers = f"buffers: {{src: {{type: float, {size}}}, {OUT}}}"
        return [row["case"] for row in plan(ksweep, "params: {n: [2, 3]}\n" + buffers)]

    assert ids("count: n") == ids("shape: [n, 1]")


@pytest.mark.parametrize(("shape", "count"), [((), 1), ((2, 3, 1, 2, 2, 2, 5), 240)])
def test_a_file_of_any_rank(ksweep, shape, count):
    np.save(ksweep.folder / "x.npy", np.ones(shape, "f4"))
    text = f"params: {{n: src.count}}\nbuffers: {{src: {{init: {{file: x.npy}}}}, {OUT}}}"
    assert plan(ksweep, text)[0]["n"] == str(count)


@pytest.mark.parametrize(
    ("keys", "pattern"),
    [
        ("type: float, count: dst.count", "src.count needs dst.count needs src.count"),
        ("type: float, count: dts.count", "did you mean 'dst.count'"),
        ("type: float, count: 7, shape: [2, 3]", "is 7, and its shape holds 6"),
        ("type: float, shape: [1, 1, 1, 1, 1, 1]", "1 to 5 dimensions"),
        ("type: float, shape: []", "1 to 5 dimensions"),
        ("type: float, shape: [2, 0]", "dimension must be 1 or more"),
        ("type: float, shape: [[2, 3], 4]", "name a parameter"),
        ("type: float, shape: [2^40, 2^40]", "overflows"),
        ("type: float", "'count' or 'shape'"),
        ("count: 4", "needs 'type'"),
        ("type: float4, count: 4", r"type: float, count: 4 \* n"),
        ("type: float, init: {file: x.raw}", "needs 'count', because x.raw is no .npy"),
        ("count: 4, init: {file: x.raw}", "needs 'type', because x.raw is no .npy"),
        ("init: {file: empty.npy}", "no elements"),
        ("init: {file: bytes.npy}", "fp8_e4m3"),
        ("init: {file: missing.npy}", "missing.npy"),
    ],
)
def test_a_mistake_is_explained(ksweep, keys, pattern):
    np.ones(4, "f4").tofile(ksweep.folder / "x.raw")
    np.save(ksweep.folder / "empty.npy", np.ones((3, 0), "f4"))
    np.save(ksweep.folder / "bytes.npy", np.zeros(4, "V1"))
    path = ksweep.experiment(f"buffers: {{src: {{{keys}}}, {OUT}}}")
    errors = ksweep("plan", path, status=2).stderr
    assert re.search(pattern, errors) and errors.count("error:") == 1, errors
