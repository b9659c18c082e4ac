"""Triton kernels. They compile without a GPU, so only their launches need one."""

import importlib.util
import textwrap

import manual
import pytest
from driver import ROOT
from functions import outcomes, python_experiment

KERNELS = """
    import triton
    import triton.language as tl
    import constants

    @triton.jit
    def right(a, b, count, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(b + at, tl.maximum(tl.load(a + at, at < count), 0) + constants.ONE, at < count)

    @triton.autotune([triton.Config({"BLOCK": 1})], key=[])
    @triton.heuristics({"EVEN": lambda given: given["a"].numel() % given["BLOCK"] == 0})
    @triton.jit(
        do_not_specialize=["one"],
    )
    # A comment may stand here.
    def decorated(a, b, one, half: tl.float16, nothing, BLOCK: tl.constexpr, EVEN: tl.constexpr,
                  TYPE: tl.constexpr, quarter=0.25):
        tl.static_assert(EVEN and nothing is None)
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(b + at, tl.maximum(tl.load(a + at).to(TYPE), 0) + one * (half + 2 * quarter))

    @triton.jit
    def described(a, b, rows, BLOCK: tl.constexpr):
        source = tl.make_tensor_descriptor(a, [rows, 2 * rows], [2 * rows, 1], [16, BLOCK])
        target = tl.make_tensor_descriptor(b, [rows, 2 * rows], [2 * rows, 1], [16, BLOCK])
        corner = [tl.program_id(0) * 16, 0]
        target.store(corner, tl.maximum(source.load(corner), 0) + 1)

    @triton.jit
    def needs_positive_inputs(a, b, count, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(b + at, tl.load(a + at) + 1)

    @triton.jit
    def skips_the_last(a, b, count, BLOCK: tl.constexpr):
        right(a, b, count - 1, BLOCK)

    @triton.jit
    def writes_before_the_start(a, b, count, BLOCK: tl.constexpr):
        right(a, b, count, BLOCK)
        tl.store(b - 1, 0.0)

    @triton.jit
    def changes_its_input(a, b, count, BLOCK: tl.constexpr):
        right(a, b, count, BLOCK)
        right(a, a, count, BLOCK)

    @triton.jit
    def multiplies(a, b, count, BLOCK: tl.constexpr):
        square = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)
        sums = tl.zeros((64, 64), tl.float32)
        for at in range(0, count, 4096):
            sums = tl.dot(tl.load(a + at + square), tl.load(b + at + square), sums)
        tl.store(b + square, sums)

    @triton.jit
    def misspelled(a, b, count, BLOCK: tl.constexpr):
        tl.store(b, tl.laod(a))

    @triton.jit
    def constant(a, b, count: tl.int32, ON: tl.constexpr, NONE: tl.constexpr, TYPE: tl.constexpr):
        tl.static_assert(ON)
        tl.static_assert(NONE is None and TYPE == tl.float16)

    @triton.heuristics({"BLOCK": lambda given: given["a"].size(1) * given["a"].element_size()})
    @triton.jit
    def guessed(a, b, count, BLOCK: tl.constexpr):
        right(a, b, count, BLOCK)

    @triton.autotune([triton.Config({"BLOCK": 128}, num_warps=8)], key=[])
    @triton.jit
    def tuned(a, b, count, BLOCK: tl.constexpr):
        right(a, b, count, BLOCK)

    import triton as tr
    @tr.jit
    def aliased(a, b, count, BLOCK: tl.constexpr):
        right(a, b, count, BLOCK)

    def plain(a):
        return np.maximum(a, 0) + 1
"""
LAUNCH = """
args: [a, b, int: a.count]
defines: {BLOCK: 128}
launch: {grid: a.count // BLOCK}
"""
DECORATED = (
    """{kernel: decorated, args: [a, b, int: 1, float: 0.5, null], defines: {TYPE: float}}"""
)


@pytest.fixture
def ksweep(ksweep):
    """`make test` puts Triton in build/, where only these tests find it."""
    if (ROOT / "build/packages/triton").exists():
        ksweep.environment |= {"PYTHONPATH": str(ROOT / "build/packages")}
    elif not importlib.util.find_spec("triton"):
        pytest.skip("needs Triton")
    ksweep.environment |= {"TRITON_CACHE_DIR": str(ksweep.folder / "cache")}
    ksweep.write("constants.py", "import triton.language as tl\nONE = tl.constexpr(1)")
    return ksweep


def experiment(ksweep, keys, **variants):
    listed = ", ".join(f"{name}: {own or {'kernel': name}}" for name, own in variants.items())
    keys = textwrap.dedent(keys) + (f"variants: {{{listed}}}" if variants else "")
    return python_experiment(ksweep, KERNELS, keys)


def test_a_plan_tells_a_triton_kernel_by_its_decorator(ksweep):
    ksweep.write("imports.py", "from k import right")
    path = experiment(
        ksweep,
        LAUNCH,
        right="{kernel: right, launch: {block: 64}}",
        decorated=DECORATED,
        imported="{source: imports.py, kernel: right}",
        plain="{kernel: plain, args: [a]}",
        torch="{kernel: plain, args: [a], arrays: torch}",
        cupy="{kernel: plain, args: [a], arrays: cupy}",
    )
    found = [f"{row['variant']} {row['backend']}" for row in ksweep.table("plan", path, "--csv")]
    on_gpu = [f"{name} cuda" for name in ["right", "decorated", "imported", "torch", "cupy"]]
    assert sorted(found) == sorted([*on_gpu, "plain cpu", "torch cpu"])


def test_a_compile_needs_no_gpu_and_says_what_cannot_run(ksweep):
    path = experiment(
        ksweep,
        LAUNCH,
        right="{kernel: right, defines: {num_warps: [2, 4]}}",
        decorated=DECORATED,
        large="{kernel: multiplies, defines: {num_stages: 12}}",
        misspelled=None,
        lacking="{kernel: right, args: [a, b]}",
    )
    rows = ksweep.preview(path, status=1)
    assert [(row["status"], row["kernel_max_block"]) for row in rows[:3]] == [
        ("ok", "64"),
        ("ok", "128"),
        ("ok", "128"),
    ]
    large, misspelled, lacking = [(row["status"], row["reason"]) for row in rows[3:]]
    assert large[0] == "invalid" and "shared memory" in large[1]
    assert misspelled[0] == "compile_error" and "laod" in misspelled[1]
    assert lacking[0] == "compile_error" and "count" in lacking[1]


def test_no_value_is_dropped_or_changed_on_its_way_to_triton(ksweep):
    constants = "kernel: constant, defines: {ON: true, NONE: [None], TYPE: [tl.float16]}"
    path = experiment(
        ksweep,
        LAUNCH,
        constant=f"{{{constants}}}",
        aliased="{kernel: aliased, launch: {block: 64}}",
        agreed="{kernel: guessed, defines: {BLOCK: 512}}",
        given="{kernel: tuned, defines: {num_warps: 8}}",
        huge=f"{{{constants}, args: [a, b, int64: 2^32]}}",
        guessed=None,
        tuned=None,
    )
    rows = ksweep.preview(path, status=1)
    assert [row["status"] for row in rows] == ["ok"] * 4 + ["compile_error"] * 3, rows
    huge, guessed, tuned = [row["reason"] for row in rows[4:]]
    assert "i32 cannot take" in huge and "sets BLOCK to 512" in guessed and "num_warps" in tuned


@pytest.mark.parametrize(
    "keys, words",
    [
        ("kernel: right\nlaunch: {items: 128}", "needs a 'grid'"),
        ("kernel: right\nlaunch: {grid: 2, cluster: 2}", "num_ctas"),
        ("kernel: plain\nbackend: cuda", "add arrays: torch or cupy"),
        ("kernel: plain\nreference: {kernel: plain, backend: cuda}", "add arrays: torch or cupy"),
    ],
)
def test_a_mistake_is_explained(ksweep, keys, words):
    assert words in ksweep("plan", experiment(ksweep, keys), status=2).stderr


@pytest.mark.backends("cuda")
def test_right_kernels_get_a_time_and_cheats_do_not(ksweep, backend):
    cheats = ["needs_positive_inputs", "skips_the_last", "writes_before_the_start"]
    cheats += ["changes_its_input"]
    path = experiment(
        ksweep,
        LAUNCH,
        right=None,
        decorated=DECORATED,
        described="{kernel: described, args: [a, b, int: n], launch: {grid: n // 16}}",
        clustered="{kernel: right, defines: {num_ctas: 2, BLOCK: 1024}}",
        offset="{steps: [{kernel: right, args: [a, b, int: 1]}, "
        "{kernel: right, args: [a + 1, b + 1, int: a.count - 1]}], graph: true}",
        large="{kernel: multiplies, defines: {num_stages: 12}}",
        **dict.fromkeys(cheats),
    )
    results = ksweep.run(path, *backend.flags, status=1)
    expected = dict.fromkeys(["right", "decorated", "described", "clustered", "offset"], "ok")
    expected |= dict.fromkeys(cheats, "wrong") | {"large": "invalid"}
    found = outcomes(results)
    assert {name: status for name, (status, _) in found.items()} == expected, found
    assert "triton 3" in str(results.provenance["compilers"])
    assert int(results.row(variant="right")["registers"]) > 0
    ksweep("replay", results.folder, results.row(variant="right")["case"])


@pytest.mark.backends("cuda")
def test_an_edit_to_another_module_is_not_served_from_a_cache(ksweep, backend):
    path = experiment(ksweep, LAUNCH + "kernel: right\nsanitize: best")
    results = ksweep.run(path, *backend.flags)
    assert results.row()["status"] == "ok" and (results.folder / "inputs/constants.py").exists()
    ksweep.write("constants.py", "import triton.language as tl\nONE = tl.constexpr(2)")
    assert ksweep.run(path, *backend.flags, status=1).row()["status"] == "wrong"


@pytest.mark.backends("cuda")
def test_the_tutorial_finds_a_winner_and_its_missing_mask(ksweep, backend):
    if not importlib.util.find_spec("torch"):
        pytest.skip("needs torch")
    files = {block.file: block.text for block in manual.blocks(ROOT / "docs/triton.md")}
    path = ksweep.write("gelu.yaml", files["gelu.yaml"])
    ksweep.write("gelu.py", files["gelu.py"])
    results = ksweep.run(path, *backend.flags, "--restarts", 1)
    assert [row["status"] for row in results.rows] == ["ok"] * 7
    assert "BLOCK" in ksweep("best", results.folder, "--format", "json").stdout
    ksweep.write("gelu.py", files["gelu.py"].replace("value), mask=at < n)", "value))"))
    only = ["--only", "variant == triton and BLOCK == 1024 and num_warps == 4"]
    row = ksweep.run(path, *backend.flags, *only, status=1).row()
    assert row["status"] == "crashed" and not row["time_us"]
