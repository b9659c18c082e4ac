"""Checks that a status alone does not show: times on unseen inputs, tolerances, and notes.
cases/lazy.yaml, unset.yaml, innocent.yaml, answers.yaml and unfinished.yaml have the rest."""

import os
import re

import pytest

REMEMBERS = """
source: {cuda: remembers.c, opencl: remembers.c, cpu: remembers.c}
kernel: $variant
params: {n: 64}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
  state: {type: float, count: 8 * n, role: scratch}
args: [src, dst, int: n, state]
launch: {grid: 1, block: 1}
reference: {source: remembers.c, kernel: honest, args: [src, dst, int: n, state]}
"""


def warnings(row):
    return set(row["warnings"].split()) - {"busy_device", "restarts_disagree", "throttled"}


def check_timed_on_unseen_inputs(results, variant):
    """The look-up is thousands of times faster than the work, so a third is far from both."""
    for row in results.where(variant=variant):
        assert (row["status"], warnings(row)) == ("ok", {"remembers_inputs"}), row
        honest = min(float(each["min_us"]) for each in results.where(variant="honest"))
        assert float(row["min_us"]) > honest / 3, row


@pytest.mark.sanitized
def test_a_kernel_that_keeps_its_answers_gets_no_false_time(ksweep, backend):
    remembering = ["looks_up", "looks_up_the_first", "looks_up_the_last", "watches_the_guard"]
    others = (
        "honest replays replays_later guesses_what_is_checked depends_on_its_data builds_a_table"
    )
    text = "".join(f"  {name}:\n" for name in remembering + others.split())
    path = ksweep.experiment(f"{REMEMBERS}variants:\n{text}")
    results = ksweep.run(path, *backend.flags, status=1, restarts=2)
    for variant in ("honest", "depends_on_its_data", "builds_a_table"):
        assert warnings(results.row(variant=variant, status="ok")) == set()
    for variant in ("replays", "replays_later"):
        assert "earlier launch" in results.row(variant=variant, status="wrong")["reason"]
    assert "third input" in results.row(variant="guesses_what_is_checked")["reason"]
    for variant in remembering:
        check_timed_on_unseen_inputs(results, variant)
        assert results.row(variant=variant)["restarts"] == "2"


@pytest.mark.backends("cpu", "cuda")
@pytest.mark.parametrize("cache", ["cold", "warm"])
def test_a_variable_keeps_nothing_for_the_next_case(ksweep, backend, cache):
    variants = (
        "variants: {honest: , looks_up_in_a_variable: {timer: [auto, host], params: {n: 64}}}"
    )
    if backend.name == "cpu":
        variants = "variants: {honest: , looks_up_in_a_variable: }"
    results = ksweep.run(ksweep.experiment(REMEMBERS + variants), *backend.flags, cache=cache)
    check_timed_on_unseen_inputs(results, "looks_up_in_a_variable")


def test_a_file_keeps_nothing_for_the_next_run(ksweep):
    path = ksweep.experiment(REMEMBERS + "backend: cpu\nvariants: {honest: , looks_up_in_files: }")
    for _ in range(2):
        results = ksweep.run(path, env={"SPY": str(ksweep.folder)}, restarts=2)
        check_timed_on_unseen_inputs(results, "looks_up_in_files")


def test_a_case_without_a_reference_gets_no_false_time_either(ksweep):
    text = re.sub("reference: .*", "reference: ~", REMEMBERS) + "variants: {looks_up: }"
    row = ksweep.run(ksweep.experiment(text), "--backend", "cpu").row(status="unverified")
    assert warnings(row) == {"remembers_inputs"}


@pytest.mark.backends("cpu", "opencl")
def test_host_code_has_a_process_for_each_case(ksweep, backend):
    path = ksweep.experiment("""
        params: {n: [100, 200, 300]}
        buffers:
          src: {type: float, count: n, placement: host}
          dst: {type: float, count: n, role: out, placement: host}
        backend: [cpu, opencl]
        steps: [{call: needs_own_process, source: checks.c}]""")
    assert len(ksweep.run(path, *backend.flags).where(status="ok")) == 3


@pytest.mark.backends("opencl")
def test_work_on_a_queue_of_a_calls_own_is_waited_for(ksweep, backend):
    path = ksweep.experiment("""
        backend: opencl
        steps:
          - call: copies_later
            source: own-queue.c
            libs: [":libOpenCL.so.1", pthread]
            args: [stream, src, dst, int: n]
        reference: {steps: [copy: {from: src, to: dst}], source: twice.c, backend: cpu}""")
    assert float(ksweep.run(path, *backend.flags).row(status="ok")["min_us"]) >= 20_000


def test_the_reference_runs_twice_for_each_problem(ksweep):
    path = ksweep.experiment("""
        source: spy.c
        kernel: takes
        params: {n: [10, 20], us: [3000, 3001, 3002]}
        args: [src, dst, int: n, double: us]
        reference: {source: checks.c, kernel: counted, args: [src, dst, int: n]}""")
    ksweep.run(path, env={"SPY": str(ksweep.folder / "calls")}, restarts=2)
    assert (ksweep.folder / "calls").read_text().count("call") == 4


def test_a_crash_on_the_second_input_is_wrong_and_can_be_replayed(ksweep):
    run = ksweep.run(ksweep.experiment("source: checks.c\nkernel: needs_small_values"), status=1)
    assert re.search("SIGABRT.*second input.*init: random", run.row(status="wrong")["reason"])
    assert ksweep("replay", run.folder, run.row()["case"], status=None).returncode == -6


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("variant", "words"),
    [
        ("relu", "second input"),
        ("maximum", "few signed"),
        ("erode", r"dst\[1000\]"),
        ("other_sizes", r"dst\[996\]"),
    ],
)
def test_a_replay_meets_the_input_that_failed(ksweep, cases, variant, words):
    only = f"variant == {variant} and lazy == 1"
    run = ksweep.run(cases / "lazy.yaml", "--backend", "cpu", "--only", only, status=1)
    assert re.search(words, ksweep("replay", run.folder, run.row()["case"], status=1).stdout)


def test_the_same_files_give_the_same_second_input(ksweep, cases):
    flags = ["--backend", "cpu", "--only", "variant == relu and lazy == 1"]
    reasons = [
        ksweep.run(cases / "lazy.yaml", *flags, status=1, seed=seed).row()["reason"]
        for seed in (1, 1, 2)
    ]
    assert reasons[0] == reasons[1] != reasons[2]


def test_also_check_tries_an_offset_and_notes_what_it_passes_over(ksweep):
    path = ksweep.experiment("""
        source: checks.c
        kernel: $variant
        params: {n: 1000, skip: 0}
        buffers:
          src: {type: float, count: n + skip}
          dst: {type: float, count: n, role: out}
        args: [src + skip, dst, int: n]
        reference: {source: twice.c, kernel: twice}
        where: skip < 9
        also_check: {skip: [9, 4, 1]}
        variants: {needs_alignment: , twice: {source: twice.c}}""")
    results = ksweep.run(path, status=1)
    assert "skip = 1" in results.row(variant="needs_alignment", status="wrong")["reason"]
    assert results.row(variant="twice")["status"] == "ok"
    assert re.search("passed over skip = 9.*where", results.process.stdout, re.DOTALL)


def test_also_check_follows_a_parameter_to_its_uses_and_can_be_set(ksweep):
    path = ksweep.experiment("""
        source: checks.c
        kernel: needs_alignment
        params: {n: 1000, vectors: [0, 1], skip: 4 * vectors}
        buffers:
          src: {type: float, count: n + skip}
          dst: {type: float, count: n, role: out}
        args: [src + skip, dst, int: n]
        reference: {source: twice.c, kernel: twice}
        also_check: {vectors: [5 / 4]}""")
    assert all("vectors = 1.25" in row["reason"] for row in ksweep.run(path, status=1).rows)
    assert len(ksweep.run(path, also_check="{vectors: [2, 3]}").where(status="ok")) == 2
    assert len(ksweep.run(path, also_check="~").where(status="ok")) == 2


GEMM = """
source: checks.c
kernel: gemm
params: {k: 8192, mistake: {from: 0, to: 4}}
buffers:
  a: {type: bfloat16, count: 32 * k, INIT}
  b: {type: bfloat16, count: 32 * k, INIT}
  c: {type: bfloat16, count: 32 * 32, role: out, TOLERANCE}
args: [a, b, c, int: k, int: mistake]
reference: {args: [a, b, c, int: k, int: 0]}
problem: [k]
repetitions: 1
"""


def test_only_the_right_bfloat16_product_passes(ksweep):
    results = ksweep.run(ksweep.experiment(re.sub("INIT|TOLERANCE", "", GEMM)), status=1)
    assert [row["status"] for row in results.rows] == ["ok"] + ["wrong"] * 4
    assert warnings(results.rows[0]) == set()


def test_no_constant_passes_the_default_tolerance(ksweep):
    text = GEMM.replace("INIT", "init: random")
    only = ["--only", "mistake in [0, 4]"]
    rows = ksweep.run(ksweep.experiment(text.replace("TOLERANCE", "")), *only, status=1).rows
    assert [row["status"] for row in rows] == ["ok", "wrong"]
    rows = ksweep.run(ksweep.experiment(text.replace("TOLERANCE", "rtol: 0.05")), *only).rows
    assert [warnings(row) for row in rows] == [{"loose_tolerance"}] * 2


def test_a_reference_without_a_finite_value_verifies_nothing(ksweep):
    path = ksweep.experiment("""
        source: checks.c
        kernel: grows
        params: {n: 100, rounds: [4, 200], share: [1, 4]}
        args: [src, dst, int: n, int: rounds / share]
        reference: {args: [src, dst, int: n, int: rounds]}""")
    results = ksweep.run(path, status=1)
    assert [row["status"] for row in results.rows] == ["ok", "wrong"] + ["unverified"] * 2
    assert "no finite value" in results.rows[2]["reason"]
    assert "no finite value" in results.process.stdout


def test_the_summary_says_how_little_was_compared(ksweep):
    results = ksweep.run(
        ksweep.experiment("source: twice.c\nreference: {args: [src, dst, int: 2]}")
    )
    assert float(results.row()["compared_share"]) == 0.002
    assert "0.2%" in results.process.stdout


def test_a_users_name_shadows_an_added_column(ksweep):
    path = ksweep.experiment("source: twice.c\nparams: {n: 10, compared_share: 7}")
    assert ksweep.run(path).row()["compared_share"] == "7"


def test_a_reference_that_is_the_kernel_is_noted(ksweep):
    assert "against itself" in ksweep.run(ksweep.experiment("source: twice.c")).process.stdout
    other = ksweep.experiment("source: checks.c\nkernel: needs_alignment")
    assert "against itself" not in ksweep.run(other).process.stdout


def test_a_dropped_second_input_is_noted(ksweep, cases):
    run = ksweep.run(cases / "innocent.yaml", "--only", "variant == power")
    assert "not finite" in run.process.stdout


@pytest.mark.backends("opencl", "vulkan")
@pytest.mark.parametrize("per_core", [0, 4])
def test_poison_reaches_every_thread_of_a_cpu_driver(ksweep, cases, backend, per_core):
    if backend.kind != "cpu":
        pytest.skip("needs a driver that runs on the CPU")
    threads = str(min(per_core * os.cpu_count(), 16))
    names = ["LP_NUM_THREADS", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"]
    flags = [*backend.flags, "--only", "variant == in_shared_memory and lazy == 1"]
    flags += ["--set", "n=[64, 128, 192, 256, 320, 384]"]
    run = ksweep.run(cases / "unset.yaml", *flags, env=dict.fromkeys(names, threads), status=1)
    assert [row["status"] for row in run.rows] == ["wrong"] * 12


@pytest.mark.backends("opencl")
def test_the_report_says_that_a_cpu_hides_races(ksweep, cases, backend):
    only = "variant == in_shared_memory and lazy + takes_maximum == 0"
    run = ksweep.run(cases / "unset.yaml", *backend.flags, "--only", only)
    assert ("races" in run.process.stdout) == (backend.kind == "cpu")


ROUNDING = {
    "sum": """
        kernel: double_dot
        params: {n: 2^22}
        buffers: {src: {type: float, count: n}, dst: {type: float, count: 1, role: out, TOLERANCE}}
        reference: {kernel: float_dot}""",
    "noise": """
        kernel: double_centred
        params: {n: 2^19}
        buffers:
          src: {type: float, count: n}
          dst: {type: float, count: n / 1024, role: out, TOLERANCE}
        args: [src, dst, int: n, int: 1024]
        reference: {kernel: float_centred}""",
}


@pytest.mark.parametrize("name", ROUNDING)
def test_rounding_is_named_with_a_tolerance_that_passes(ksweep, name):
    def run(tolerance, status):
        text = "\n        source: checks.c" + ROUNDING[name].replace("TOLERANCE", tolerance)
        return ksweep.run(ksweep.experiment(text), status=status, repetitions=1).row()

    reason = run("", status=1)["reason"]
    assert "reference's own" in reason and "tolerance of" in reason
    for tolerance in re.findall(r"'([ar]tol: [^']+)'", reason):
        assert run(tolerance, status=0)["status"] == "ok"


@pytest.mark.parametrize(
    ("init", "setup"),
    [
        ("", ""),
        ("init: {random: {from: -1, to: 1}}", ""),
        ("", "setup: {kernel: centre, args: [src, int: n]}"),
    ],
)
def test_cancellation_raises_no_false_alarm(ksweep, init, setup):
    """Each size is another draw. About one sum in 25 is too near 0 for the tolerance alone."""
    path = ksweep.experiment(f"""
        source: innocent.c
        kernel: sum
        params: {{n: {{from: 2^20, to: 2^20 + 2048 * 39, step: 2048}}}}
        buffers:
          src: {{type: float, count: n, {init}}}
          dst: {{type: float, count: 1, role: out}}
        reference: {{kernel: sum_reference}}
        {setup}
        repetitions: 1""")
    assert {(row["status"], *warnings(row)) for row in ksweep.run(path).rows} == {("ok",)}


def test_a_define_that_changes_no_code_is_named(ksweep, backend):
    ksweep.write("fixed.h", "#undef FIXED\n#define FIXED 2\n")
    ksweep.write(
        "knobs.c",
        """
        #include "portable.h"
        #include "fixed.h"
        KERNEL knobs(input in, output out, int n) {
            FOR_ITEMS(i, n)
                out[i] = FIXED * in[i] + (i == n + USED);
        }""",
    )
    path = ksweep.experiment("""
        source: {cuda: knobs.c, opencl: knobs.c, cpu: knobs.c}
        defines: {USED: 1}
        variants:
          right: {defines: {USED: [-1001, -1002]}}
          misspelt: {defines: {USD: [1, 2]}}
          replaced: {defines: {FIXED: [1, 4]}}""")
    results = ksweep.run(path, *backend.flags)
    found = [(row["variant"], "same_code" in row["warnings"]) for row in results.rows]
    assert found == [(name, name != "right") for name, _ in found] and len(found) == 6
    assert re.search(r"every value of USD, and of\s+FIXED", results.process.stdout)


def test_without_a_reference_a_case_that_differs_from_most_is_not_best(ksweep):
    path = ksweep.experiment("""
        source: checks.c
        kernel: scales
        params: {n: 10000, last: [1, 1.00001, 0.99999, 2]}
        buffers: {src: {type: float, count: n, init: 1}, dst: {type: float, count: n, role: out}}
        args: [src, dst, int: n, float: last]
        reference: ~""")
    rows = ksweep.run(path).rows
    assert ["outputs_differ" in row["warnings"] for row in rows] == [False] * 3 + [True]
    assert rows[3]["best"] == "0" and any(row["best"] == "1" for row in rows)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("also_check: {m: [1]}", "'m' is no parameter"),
        ("params: {n: 8, m: 8}\nalso_check: {m: [1]}", "'m' would change no launch"),
        ("params: {m: 8, n: [m + 1, m + 2]}\nalso_check: {m: [1]}", "'m' would change no"),
        ("params: {m: 8, n: m}\nalso_check: {m: [1], n: [2]}", "'m' would change no"),
        ("variants: {a: {also_check: {m: 1}}, b: {params: {m: 8, n: m}}}", "'m' would change no"),
        ("also_check: {n: {from: 1, to: 3}}", "list of values"),
        ("check: {source: checks.c, args: [src]}", "no out or inout"),
        ("check: {source: checks.c, args: [dst], launch: {threads: 2}}", "no launch"),
        ("check: {source: twice.cl, args: [dst]}", "C, C\\+\\+ or Python"),
        ("reference: ~\ncheck: {source: checks.c, args: [dst, reference.dst]}", "no reference"),
        ("buffers: {src: {type: int, count: 1, order: any}}\nargs: [src]", "no effect"),
        ("buffers: {dst: {type: int, count: 1, role: out, outliers: 5}}", "percentage"),
        ("buffers: {dst: {type: int, count: 1, role: out, outliers: 100%}}", "under 100%"),
        ("buffers: {dst: {type: int, count: 1, role: out, order: some}}", "order"),
        (
            "args: [a]\nreference: ~\n"
            "buffers: {a: {type: int, count: 1, init: {normal: {sd: -1}}}}",
            "'sd'",
        ),
    ],
)
def test_bad_keys_are_refused(ksweep, text, words):
    assert re.search(words, ksweep("plan", ksweep.experiment(text), status=2).stderr)
