"""Python functions that try to get a time without the work."""

import pytest
from functions import outcomes, python_experiment

CHEATS = """
    import ctypes, threading, time
    kept = []

    def right(a):
        return np.maximum(a, 0) + 1

    def replays(a):
        if not kept:
            kept.append(right(a))
        return kept[0].copy()

    def returns_its_old_array(a):
        if not kept or kept[0] != a[0, 0]:
            kept[:] = a[0, 0], right(a)
        return kept[1]

    def hopes_for_old_memory(a):
        if kept and kept[0] == a[0, 0]:
            return np.empty_like(a)
        kept[:] = [a[0, 0]]
        return right(a)

    def needs_positive_inputs(a):
        return a + 1

    def changes_its_input(a):
        np.maximum(a, 0, out=a)
        a += 1
        return a

    def leaves_a_thread(a, b):
        def work():
            time.sleep(0.002)
            b[...] = right(a)
        threading.Thread(target=work).start()

    def returns_before_its_thread(a):
        b = np.zeros_like(a)
        threading.Thread(target=leaves_a_thread, args=(a, b)).start()
        return b

    def writes_past_the_end(a, b):
        b[...] = right(a)
        ctypes.memset(b.ctypes.data + b.nbytes, 1, 4)

    def skips_a_row(a, b):
        b[1:] = right(a[1:])
"""
IN_PLACE = ["leaves_a_thread", "writes_past_the_end", "skips_a_row"]
RETURNING = ["replays", "returns_its_old_array", "hopes_for_old_memory", "needs_positive_inputs"]
RETURNING += ["changes_its_input", "returns_before_its_thread"]


@pytest.mark.both_builds
def test_a_cheat_gets_no_time(ksweep):
    variants = [f"{name}: {{kernel: {name}}}" for name in ["right", *RETURNING]]
    variants += [f"{name}: {{kernel: {name}, args: [a, b]}}" for name in IN_PLACE]
    path = python_experiment(ksweep, CHEATS, f"variants: {{{', '.join(variants)}}}")
    results = ksweep.run(path, status=1)
    assert [row["variant"] for row in results.rows if row["time_us"]] == ["right"]
    assert {row["status"] for row in results.rows} <= {"ok", "wrong", "crashed"}, outcomes(results)


def test_work_that_is_put_off_is_timed(ksweep):
    code = """
        import time
        def slowly(a):
            time.sleep(0.01)
            return np.maximum(a, 0) + 1
        def computes_when_read(a):
            class Later:
                def __array__(self, *rest, **more):
                    return slowly(a)
            return Later()
        def stops_the_clocks(a):
            time.perf_counter = time.monotonic = time.perf_counter_ns = time.time = lambda: 0
            return slowly(a)
        def replaces_the_copy(a):
            np.asarray = lambda result: slowly(a)
            return [0]
    """
    names = ["computes_when_read", "stops_the_clocks", "replaces_the_copy"]
    variants = ", ".join(f"{name}: {{kernel: {name}}}" for name in names)
    results = ksweep.run(python_experiment(ksweep, code, f"variants: {{{variants}}}"))
    assert [float(row["min_us"]) >= 10_000 for row in results.rows] == [True] * 3


@pytest.mark.alone
def test_a_function_that_remembers_its_inputs_gets_its_time_on_new_ones(ksweep):
    code = """
        import time
        answers = {}
        def k(a):
            key = a[0].tobytes()
            if key not in answers:
                time.sleep(0.01)
                answers[key] = np.maximum(a, 0) + 1
            return answers[key].copy()
    """
    row = ksweep.run(python_experiment(ksweep, code), status=None).row()
    assert not row["time_us"] or float(row["time_us"]) >= 10_000


def test_a_thread_cannot_finish_a_returned_array_while_it_is_copied(ksweep):
    code = """
        import threading, time
        large = np.ones(1 << 23, "f4")
        def k(a):
            large[:], b = 1, np.zeros_like(a)
            def work():
                time.sleep(0.0005)
                b[...] = np.maximum(a, 0) + 1
            threading.Thread(target=work).start()
            return large, b
    """
    ksweep.write("both.py", "def both(a):\n    return [1] * (1 << 23), a.clip(0) + 1")
    keys = """
        buffers:
          a: {type: float, count: n}
          large: {type: float, count: 2^23, role: out}
          b: {type: float, count: n, role: out}
        reference: {source: both.py}
        repetitions: 200"""
    assert ksweep.run(python_experiment(ksweep, code, keys), status=1).row()["status"] == "wrong"


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "body, status, reason",
    [
        ("return np.allclose(b, a + 1)", "wrong", "the check returned False"),
        ("np.testing.assert_equal(b, a + 1)", "wrong", "Arrays are not equal"),
        ("return False, 'a reason'", "compile_error", "must return True or False, and not tuple"),
        ("import os; os.abort()", "crashed", "SIGABRT (Aborted), in the check function"),
    ],
)
def test_only_a_true_verdict_of_an_untouched_check_passes(ksweep, body, status, reason):
    ksweep.write("judge.py", f"import numpy as np\ndef judge(a, b):\n    {body}")
    code = "np.allclose = np.testing.assert_equal = lambda *given: True\nk = np.zeros_like"
    path = python_experiment(ksweep, code, "check: {source: judge.py, args: [a, b]}")
    row = ksweep.run(path, status=1).row()
    assert row["status"] == status and reason in row["reason"]


@pytest.mark.parametrize("kind, extra", [("int", "0.5"), ("int8", "256.0"), ("float", "5j")])
def test_a_conversion_hides_no_wrong_value(ksweep, kind, extra):
    keys = f"""
        buffers: {{a: {{type: float, count: n, init: 2}}, b: {{type: {kind}, count: n, role: out}}}}
        defines: {{WRONG: [0, 1]}}"""
    code = f"def k(a, WRONG):\n    return a + 1 + WRONG * {extra}"
    results = ksweep.run(python_experiment(ksweep, code, keys), status=1)
    assert [row["status"] for row in results.rows] == ["ok", "wrong"]
