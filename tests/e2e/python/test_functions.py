"""Python functions as kernels, steps, references, setups and checks."""

import pytest
from functions import outcomes, python_experiment

RIGHT = "def k(a):\n    return np.maximum(a, 0) + 1"


@pytest.mark.both_builds
def test_a_function_writes_its_outputs_or_returns_them(ksweep):
    code = """
        def in_place(a, b):
            return np.add(np.maximum(a, 0), 1, out=b)
        def returns(a):
            return np.maximum(a, 0) + 1
        def flat(a):
            return returns(a).ravel()
        def wider(a):
            return returns(a.astype("f8"))
        def by_columns(a):
            return np.asfortranarray(returns(a))
        def as_lists(a):
            return (returns(a).tolist(),)
    """
    names = ["returns", "flat", "wider", "by_columns", "as_lists"]
    variants = ", ".join(f"{name}: {{kernel: {name}}}" for name in names)
    keys = f"variants: {{in_place: {{kernel: in_place, args: [a, b]}}, {variants}}}"
    results = ksweep.run(python_experiment(ksweep, code, keys))
    assert [(row["backend"], row["status"]) for row in results.rows] == [("cpu", "ok")] * 6
    assert all(float(row["time_us"]) > 0 for row in results.rows)


def test_outputs_are_returned_in_the_files_order(ksweep):
    keys = """
        buffers:
          a: {type: float, count: n}
          total: {type: double, count: 1, role: out}
          given: {type: float, count: n, role: out}
          signs: {type: bool, count: n, role: out}
        args: [a, given]
        reference: {source: all.py, kernel: every, args: [a, total, given, signs]}"""
    ksweep.write(
        "all.py", "def every(a, t, g, s):\n    t[0], g[:], s[:] = a.sum(dtype='f8'), a, a > 0"
    )
    code = "def k(a, given):\n    given[:] = a\n    return a.sum(dtype='f8'), a > 0"
    assert ksweep.run(python_experiment(ksweep, code, keys)).row()["status"] == "ok"


@pytest.mark.sanitized
def test_arguments_and_defines_arrive_as_they_were_written(ksweep):
    code = """
        def k(a, rest, big, minus, real, flag, pair, nothing, TILE, T, WORD, SCALE, KEPT=5):
            assert a.shape == (64, 128) and a.dtype == np.float32 and not a.flags.owndata
            assert rest.shape == (64 * 128 - 3,) and np.shares_memory(a, rest)
            given = minus, real, flag, pair, nothing, WORD, SCALE, KEPT
            assert repr(given) == "(-3, -0.0, True, (1, 0.5), None, 'exact', 2.0, 5)"
            assert big == 2**64 - 1
            assert TILE in (8, 16) and T is np.float16
            return np.maximum(a, 0) + 1
    """
    keys = """
        args: [a, a + 3, uint64: 18446744073709551615, int8: -3, float: -0.0, bool: 1,
               struct: [int: 1, double: 0.5], null]
        defines: {TILE: [8, 16], T: half, WORD: [exact], SCALE: 2.0, UNUSED: 1}"""
    results = ksweep.run(python_experiment(ksweep, code, keys))
    assert outcomes(results, "TILE") == {"8": ("ok", ""), "16": ("ok", "")}


def test_a_python_reference_judges_any_kernel(ksweep, backend):
    ksweep.write("double.py", "def twice(src):\n    return FACTOR * src\nFACTOR = 2")
    path = ksweep.experiment("reference: {source: double.py, args: [src]}")
    assert ksweep.run(path, *backend.flags).row()["status"] == "ok"
    ksweep.write("double.py", "def twice(src):\n    return FACTOR * src\nFACTOR = 3")
    results = ksweep.run(path, *backend.flags, status=1)
    assert results.row()["status"] == "wrong"
    assert "wrong: dst" in ksweep("replay", results.folder, results.row()["case"], status=1).stdout


def test_a_python_setup_and_check_serve_any_kernel(ksweep, backend):
    code = """
        def fill(src):
            src[:] = range(len(src))
        def judge(src, dst, LIMIT):
            return abs(dst - 2 * src).max() < LIMIT and src[7] == 7
    """
    ksweep.write("helpers.py", code)
    keys = """
        reference: null
        setup: {source: helpers.py, kernel: fill, args: [src]}
        check: {source: helpers.py, kernel: judge, args: [src, dst], defines: {LIMIT: limit}}
        params: {n: 1000, limit: [0, 1]}
        sanitize: best"""
    results = ksweep.run(ksweep.experiment(keys), *backend.flags, status=1)
    found = outcomes(results, "limit")
    assert found == {"0": ("wrong", "the check returned False"), "1": ("ok", "")}
    ksweep("replay", results.folder, results.row(limit=1)["case"])


def test_steps_and_variants_mix_python_and_c(ksweep):
    ksweep.write(
        "clip.c",
        "void clip(const float *a, float *t, int n) { while (n--) t[n] = a[n] > 0 ? a[n] : 0; }",
    )
    ksweep.write(
        "all.c",
        "void all(const float *a, float *b, int n) { while (n--) b[n] = a[n] * (a[n] > 0) + 1; }",
    )
    keys = """
        flags: [-O2]
        variants:
          c: {source: all.c, args: [a, b, int: 2 * n * n]}
          mixed:
            buffers: {t: {type: float, count: 2 * n * n, role: scratch}}
            steps: [{source: clip.c, args: [a, t, int: 2 * n * n]}, {call: add, args: [t]}]"""
    results = ksweep.run(python_experiment(ksweep, "def add(t):\n    return t + 1", keys))
    assert outcomes(results) == {"c": ("ok", ""), "mixed": ("ok", "")}


def test_threads_reach_the_libraries(ksweep):
    code = """
        import os
        def k(a, THREADS):
            assert len(os.sched_getaffinity(0)) == THREADS
            assert os.environ["OPENBLAS_NUM_THREADS"] == str(THREADS)
            return np.maximum(a, 0) + 1
    """
    keys = "launch: {threads: [1, 2]}\ndefines: {THREADS: threads}"
    results = ksweep.run(python_experiment(ksweep, code, keys))
    assert results.row(threads=1)["status"] == "ok"
    assert all(row["status"] == "ok" or "cores" in row["reason"] for row in results.rows)


@pytest.mark.sanitized
def test_each_failure_has_its_status_and_cause(ksweep):
    code = """
        import os, sys, time
        def raises(a):
            print("on the way")
            return helper(a)
        def helper(a):
            raise ValueError("no good")
        def exits(a):
            sys.exit(0)
        def aborts(a):
            os.abort()
        def hangs(a):
            time.sleep(60)
        def needs(a):
            import not_installed
        def forgets(a):
            np.maximum(a, 0) + 1
        def turns(a):
            return a.T + 1
        def takes_two(a, b):
            pass
        def right(a):
            return np.maximum(a, 0) + 1
    """
    wanted = {
        "raises": ("crashed", "ValueError: no good, at k.py:5"),
        "exits": ("crashed", "SystemExit"),
        "aborts": ("crashed", "SIGABRT"),
        "hangs": ("timeout", "past its timeout"),
        "needs": ("skipped", "no module 'not_installed'"),
        "forgets": ("wrong", "returned 0 arrays"),
        "turns": ("wrong", "the shape (128, 64) for b"),
        "takes_two": ("compile_error", "takes_two(a, b) cannot take 1 args"),
        "absent": ("compile_error", "k.py has no function 'absent'"),
        "right": ("ok", ""),
    }
    variants = ", ".join(f"{name}: {{kernel: {name}}}" for name in wanted)
    path = python_experiment(ksweep, code, f"timeout: 1s\nvariants: {{{variants}}}")
    results = ksweep.run(path, status=1)
    for name, (status, reason) in outcomes(results).items():
        assert status == wanted[name][0] and wanted[name][1] in reason, (name, reason)
    case = results.row(variant="raises")["case"]
    for text in (
        (results.folder / f"logs/{case}.log").read_text(),
        ksweep("replay", results.folder, case, status=1).stderr,
    ):
        assert "on the way" in text and "line 7, in helper" in text and "ksweep_calls" not in text


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "code, python, status, reason",
    [
        ("def k(a:", None, "compile_error", "SyntaxError"),
        ("1 / 0", None, "compile_error", "ZeroDivisionError: division by zero, at k.py:2"),
        ("import not_installed", None, "skipped", "no module 'not_installed'"),
        (RIGHT, "no-such-python", "skipped", "no-such-python is not installed; KSWEEP_PYTHON"),
        (RIGHT, "/bin/sh", "skipped", "does not start as Python"),
    ],
)
def test_a_source_that_does_not_load(ksweep, code, python, status, reason):
    environment = {"KSWEEP_PYTHON": python} if python else None
    row = ksweep.run(python_experiment(ksweep, code), status=None, env=environment).row()
    assert row["status"] == status and reason in row["reason"]


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "keys, message",
    [
        ("arrays: jax", "numpy"),
        ("source: {opencl: k.py}\nlaunch: {items: n}", "runs only on cpu"),
        ("source: {join: [right.py, k.py]}", "one path that ends in .py"),
        ("backend: cuda", "cuda"),
    ],
)
def test_what_python_cannot_do_is_refused(ksweep, keys, message):
    assert message in ksweep("plan", python_experiment(ksweep, RIGHT, keys), status=2).stderr


def test_pytorch_gets_tensors(ksweep):
    code = """
        import torch
        class Lazy(torch.Tensor):
            pass
        def returns(a):
            assert a.dtype is torch.bfloat16 and a.shape == (64, 128)
            return torch.relu(a) + 1
        def in_place(a, b):
            torch.add(torch.relu(a), 1, out=b)
        def strided(a):
            return (torch.relu(a) + 1).T.contiguous().T
        def subclass(a):
            return returns(a).as_subclass(Lazy)
        def no_relu(a):
            return a + 1
        def wider(a):
            return a.double().clamp(min=0) + 1
    """
    keys = """
        arrays: torch
        buffers:
          a: {type: bfloat16, shape: [n, 2 * n]}
          b: {type: bfloat16, shape: [n, 2 * n], role: out}
        reference: {kernel: wider}
        variants:
          returns: {kernel: returns}
          in_place: {kernel: in_place, args: [a, b]}
          strided: {kernel: strided}
          subclass: {kernel: subclass}
          no_relu: {kernel: no_relu}"""
    results = ksweep.run(python_experiment(ksweep, code, keys), "--backend", "cpu", status=1)
    assert [row["status"] for row in results.rows] == ["ok"] * 4 + ["wrong"], outcomes(results)
    assert "torch " in str(results.provenance["compilers"])


def test_a_wrapper_passes_defines_on(ksweep):
    code = """
        def inner(a, ONE=5):
            return np.maximum(a, 0) + ONE
        def k(*given, **named):
            return inner(*given, **named)
    """
    assert ksweep.run(python_experiment(ksweep, code, "defines: {ONE: 1}")).row()["status"] == "ok"
