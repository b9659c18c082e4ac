"""PyTorch and CuPy functions on a GPU, right ones and cheats."""

import importlib.util

import pytest
from functions import outcomes, python_experiment

pytestmark = pytest.mark.backends("cuda")

HEADS = {
    "torch": """
    import torch as xp
    def on_side_stream(work):
        with xp.cuda.stream(xp.cuda.Stream()):
            work()
    def copy_of(a):
        return a.clone()
    """,
    "cupy": """
    import cupy as xp
    def on_side_stream(work):
        with xp.cuda.Stream(non_blocking=True):
            work()
    def copy_of(a):
        return a.copy()
    """,
}
FUNCTIONS = """
    import threading, time
    kept = []

    def right(a):
        return a.clip(0, None) + 1

    def in_place(a, b):
        b[...] = right(a)

    def waits(a):
        return right(a) + 0 * float(a[0, 0])

    def dawdles(a):
        first = a.clip(0, None)
        time.sleep(0.001)
        return first + 1

    def slowly(a):
        for _ in range(200):
            result = right(a)
        return result

    def uses_a_side_stream(a, b):
        on_side_stream(lambda: in_place(a, b) or slowly(a))

    def replays(a):
        if not kept:
            kept.append(right(a))
        return copy_of(kept[0])

    def returns_its_old_array(a):
        if not kept or kept[0] != float(a[0, 0]):
            kept[:] = float(a[0, 0]), right(a)
        return kept[1]

    def hopes_for_old_memory(a):
        if kept and kept[0] == float(a[0, 0]):
            return xp.empty_like(a)
        kept[:] = [float(a[0, 0])]
        result = a.clip(0, None)
        result += 1
        return result

    def needs_positive_inputs(a):
        return a + 1

    def changes_its_input(a):
        a[...] = right(a)
        return a

    def leaves_a_thread(a, b):
        def work():
            time.sleep(0.0002)
            in_place(a, b)
        b[0, 0] = 0
        threading.Thread(target=work).start()

    def raises(a):
        raise ValueError("no luck")
"""
IN_PLACE = ["in_place", "uses_a_side_stream", "leaves_a_thread"]
RIGHT = ["right", "waits", "dawdles", "in_place", "uses_a_side_stream"]
CHEATS = ["replays", "returns_its_old_array", "hopes_for_old_memory", "needs_positive_inputs"]
CHEATS += ["changes_its_input", "leaves_a_thread"]


def needs(library):
    if not importlib.util.find_spec(library):
        pytest.skip(f"needs {library}")


def variants_of(names):
    each = [f"{x}: {{kernel: {x}, args: {'[a, b]' if x in IN_PLACE else '[a]'}}}" for x in names]
    return f"variants: {{{', '.join(each)}}}"


@pytest.mark.parametrize("library", HEADS)
def test_only_right_functions_get_a_time_and_it_is_the_devices(ksweep, backend, library):
    needs(library)
    keys = f"arrays: {library}\nrestarts: 1\n" + variants_of([*RIGHT, *CHEATS, "raises"])
    path = python_experiment(ksweep, HEADS[library] + FUNCTIONS, keys)
    results = ksweep.run(path, *backend.flags, status=1)
    found = outcomes(results)
    expected = dict.fromkeys(RIGHT, "ok") | dict.fromkeys(CHEATS, "wrong") | {"raises": "crashed"}
    assert {name: status for name, (status, _) in found.items()} == expected, found
    least_us = {name: float(results.row(variant=name)["min_us"]) for name in RIGHT}
    assert least_us["dawdles"] < 500, "the interpreter's own time is left out"
    assert least_us["uses_a_side_stream"] > 400, "each of its 400 kernels is counted"
    assert results.row(variant="right")["timer"] == "kernels"


def test_a_tensor_that_computes_when_it_is_read_is_timed(ksweep, backend):
    needs("torch")
    code = """
    class Later(xp.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            args = [slowly(kept[0]) if isinstance(each, Later) else each for each in args]
            return function(*args, **(kwargs or {}))
    def k(a):
        kept[:] = [a]
        return xp.empty_like(a).as_subclass(Later)
    """
    path = python_experiment(
        ksweep, HEADS["torch"] + FUNCTIONS + code, "arrays: torch\nrestarts: 1"
    )
    assert float(ksweep.run(path, *backend.flags).row()["min_us"]) > 400


def test_a_reference_does_not_use_tf32(ksweep, backend):
    needs("torch")
    code = """
        import torch
        torch.backends.cuda.matmul.allow_tf32 = True
        def k(a):
            return a @ a
        def exact(a):
            return a.double() @ a.double()
    """
    keys = """
        arrays: torch
        restarts: 1
        buffers:
          a: {type: float, shape: [256, 256], init: normal}
          b: {type: float, shape: [256, 256], role: out, atol: 1e-3, rtol: 0}
        reference: {kernel: k, backend: cuda}
        variants: {rounded: {kernel: k}, exact: {kernel: exact}}"""
    results = ksweep.run(python_experiment(ksweep, code, keys), *backend.flags, status=1)
    assert [row["status"] for row in results.rows] == ["wrong", "ok"], outcomes(results)


def test_functions_and_kernels_share_a_sequence(ksweep, backend):
    needs("torch")
    ksweep.write("add.cu", "__global__ void add(float *b) { b[blockIdx.x * 64 + threadIdx.x]++; }")
    code = """
        import torch
        def fill(a):
            a.copy_(torch.linspace(-1, 1, a.numel(), device=a.device).view_as(a))
        def on_device(a, b):
            assert a.is_cuda and b.dtype == torch.bfloat16
            b.copy_(a.clip(0))
        def widen(b, c):
            c.copy_(b)
        def on_host(c):
            c *= np.float32(1)
        def judge(a, c):
            return torch.allclose(c, a.clip(0) + 1, atol=0.01)
    """
    keys = """
        arrays: torch
        backend: cuda
        restarts: 1
        buffers:
          a: {type: float, shape: [n, 2 * n]}
          b: {type: bfloat16, shape: [n, 2 * n], role: scratch}
          c: {type: float, shape: [n, 2 * n], role: out}
        reference: ~
        setup: {kernel: fill, args: [a], backend: cuda}
        check: {kernel: judge, args: [a, c]}
        steps:
          - {kernel: on_device, args: [a, b], stream: 1}
          - {call: widen, args: [b, c]}
          - {call: on_host, args: [c], arrays: numpy, memory: host}
          - {source: add.cu, kernel: add, args: [c], launch: {items: c.count, block: 64}}"""
    results = ksweep.run(python_experiment(ksweep, code, keys), "--device", "gpu")
    assert results.row()["status"] == "ok"
    ksweep("replay", results.folder, results.row()["case"])
