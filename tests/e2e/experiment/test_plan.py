"""How an experiment file expands into cases, as `ksweep plan` shows it."""

import re

import pytest

pytestmark = pytest.mark.sanitized

NO_DEVICES = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": "/nonexistent"}


@pytest.fixture
def plan(ksweep):
    """The named cells of each case, sorted: one string a case, with spaces between its cells."""

    def cells(text, columns, *flags, backend="opencl"):
        only = ["--backend", backend] if backend else []
        rows = ksweep.table("plan", ksweep.experiment(text), "--csv", *only, *flags)
        return sorted(" ".join(row[name] or "-" for name in columns.split()) for row in rows)

    return cells


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ("{from: 32, to: 128, step: 32}", "32 64 96 128"),
        ("{from: 32, to: 127, step: 32}", "32 64 96"),
        ("{from: 1, to: 3}", "1 2 3"),
        ("{from: 3, to: 24, times: 2}", "3 6 12 24"),
        ("[1, 2, {from: 32, to: 64, step: 32}]", "1 2 32 64"),
        ("[4, 2 + 2, 4.0, 0x4, {from: 4, to: 5}]", "4 5"),
        ("[1e6, 1_000, 0x100, 2^20, 64KiB]", "1000000 1000 256 1048576 65536"),
        ("{from: m, to: 2 * m, step: m}", "7 14"),
    ],
)
def test_forms_of_an_axis(plan, axis, values):
    assert plan(f"params: {{n: {axis}, m: 7}}", "n") == sorted(values.split())


def test_a_fractional_step_reaches_its_end(plan):
    text = """
        params: {n: 8, rate: {from: 0.1, to: 0.3, step: 0.1}}
        args: [src, dst, float: rate]"""
    assert plan(text, "rate") == ["0.1", "0.2", "0.3"]


def test_axes_multiply_and_a_list_of_maps_does_not(plan):
    text = """
        params: {shape: [{m: 2, k: 3}, {m: 5, k: 7}], n: m * k}
        launch: {items: n, block: [1, 2]}"""
    assert plan(text, "m k n block") == ["2 3 6 1", "2 3 6 2", "5 7 35 1", "5 7 35 2"]


def test_words_in_a_list_stay_words(plan):
    assert plan("defines: {MODE: [no, on, n, rows]}", "MODE") == ["n", "no", "on", "rows"]


def test_order_in_the_file_does_not_matter(plan):
    text = """
        params: {n: 10 * tile, tile: block_x * UNROLL}
        defines: {UNROLL: [1, 4]}
        launch: {items: n, block: {x: 8, y: 2}}"""
    assert plan(text, "n block") == ["320 16", "80 16"]


def test_the_grid_covers_the_items(plan):
    assert plan("launch: {items: n / 3, block: [1, 100]}", "block grid") == ["1 334", "100 4"]


def test_an_axis_multiplies_only_what_it_reaches(plan):
    text = "launch: {items: n, block: [32, 64], threads: [1, 2]}"
    assert plan(text, "backend block threads", backend=None) == [
        *("cpu - 1", "cpu - 2"),
        *("cuda 32 -", "cuda 64 -"),
        *("opencl 32 -", "opencl 64 -"),
    ]


def test_an_axis_of_a_variant_multiplies_it_alone(plan):
    text = "variants: {plain: {}, unrolled: {defines: {U: [2, 4]}}}"
    assert plan(text, "variant U") == ["plain -", "unrolled 2", "unrolled 4"]


def test_conditions_add_up_and_those_on_blocks_spare_the_cpu(plan):
    text = """
        params: {n: [10, 20, 30]}
        launch: {items: n, block: [8, 16]}
        where: [n > 10]
        variants: {all: {}, few: {where: [n < 30, block == 16]}}"""
    assert plan(text, "variant n block", "--only", "variant == few") == ["few 20 16"]
    assert plan(text, "variant n", backend="cpu") == ["all 20", "all 30", "few 20"]


def test_only_reads_a_block_on_the_cpu_as_1(plan):
    text = "launch: {items: n, block: [8, 128]}"
    found = plan(text, "backend block", "--only", "block <= 64", backend="cpu,opencl")
    assert found == ["cpu -", "opencl 8"]


def test_a_grid_displaces_the_items(plan):
    text = "variants: {covering: {}, fixed: {launch: {grid: 3}}}"
    assert plan(text, "variant block grid") == ["covering 64 16", "fixed 64 3"]


def test_anchors_and_merges(plan):
    text = """
        x-shapes: &shape {items: n, block: 8}
        variants: {a: {launch: *shape}, b: {launch: {<<: *shape, block: 4}}}"""
    assert plan(text, "variant block") == ["a 8", "b 4"]


def test_set_replaces_values_in_variants_too(plan):
    text = "variants: {a: {}, b: {params: {n: 5}}}"
    assert plan(text, "variant n", "--set", "n=1,2") == ["a 1", "a 2", "b 1", "b 2"]
    assert plan("", "block cache", "--set", "block=2^3", "--set", "cache=warm") == ["8 warm"]


def test_a_case_keeps_its_name_whatever_is_around_it(plan):
    (alone,) = plan("params: {n: [10]}", "case")
    assert alone in plan("params: {n: [30, 20, 10]}\nrepetitions: 9", "case")
    assert alone in plan("params: {n: [10, 20]}", "case", "--only", "n == 10")
    assert len(set(plan("params: {n: {from: 1, to: 500}}", "case", backend=None))) == 1500


def test_count_and_table_need_no_device(ksweep):
    path = ksweep.experiment("launch: {items: n, block: [111, 222, 333]}")
    assert ksweep("plan", path, "--count", env=NO_DEVICES).stdout == "7\n"
    assert ksweep("plan", path, env=NO_DEVICES).stdout.count("222") >= 2


def test_device_limits_are_in_scope(plan, devices):
    (cpu,) = (device for device in devices if device["backend"] == "cpu")
    assert plan("params: {n: device.compute_units}", "n", backend="cpu") == [cpu["compute_units"]]


def test_plan_runs_nothing_and_writes_nothing(ksweep):
    compiler = ksweep.write("compiler", "#!/bin/sh\ntouch ran\n")
    compiler.chmod(0o755)
    path = ksweep.experiment(f"source: twice.c\ncompiler: {compiler}")
    before = set(ksweep.folder.iterdir())
    assert ksweep("plan", path, "--count").stdout == "1\n"
    assert set(ksweep.folder.iterdir()) == before


def test_set_reaches_a_member_of_a_list_of_maps(plan):
    text = """
        params: {shape: [{n: 10, k: 1}, {n: 20, k: 2}, {n: 30, k: 2}]}
        launch: {items: n * k, block: [{x: 4, y: 1}, {x: 8, y: 2}]}"""
    flags = ["--set", "n=5,6", "--set", "block_y=3", "--only", "block_x == 4"]
    assert plan(text, "n k block_y", *flags) == ["5 1 3", "5 2 3", "6 1 3", "6 2 3"]


def test_a_define_reaches_the_source_as_c_would_write_it(ksweep):
    ksweep.write(
        "k.c",
        """
        void k(int *out) {
        #if ON && !OFF
            *out = sizeof HALF == 4 && HALF == -0.5 && sizeof BIG == 8 && BIG == 10;
        #endif
        }""",
    )
    ksweep.write("one.c", "void k(int *out) { *out = 1; }")
    path = ksweep.experiment("""
        source: k.c
        defines: {HALF: -0.5f, BIG: [10ULL], ON: [True], OFF: [false]}
        buffers: {out: {type: int, count: 1, role: out}}
        args: [out]
        reference: {source: one.c, kernel: k}
        plots: []""")
    assert ksweep.run(path).row(HALF="'-0.5f", BIG="10ULL", ON="true")["status"] == "ok"


def test_references_with_other_arguments_are_other_problems(ksweep):
    variants = "{a: {}, b: {}, c: {reference: {args: [src, dst, int: 999]}}}"
    folder = ksweep.run(ksweep.experiment(f"backend: cpu\nvariants: {variants}")).folder
    a, b, c = re.findall(r'"problem":"(\w+)"', (folder / "journal.jsonl").read_text())
    assert a == b != c
