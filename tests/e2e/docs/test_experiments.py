"""The shipped experiments, at small sizes."""

import re

import pytest
from driver import ROOT, status_with

EXPERIMENTS = ROOT / "experiments"
ONCE = ["--restarts", 1, "--repetitions", 2]
# Otherwise PoCL compiles a kernel again for each block size, which gains only speed.
ONE_CODE_FOR_ALL_BLOCKS = {"POCL_WORK_GROUP_SPECIALIZATION": "0"}


def run(ksweep, backend, name, *flags, **settings):
    """Claims about speed may fail at these sizes, so the exit status says little."""
    path = EXPERIMENTS / f"{name}.yaml"
    options = {"status": None, "env": ONE_CODE_FOR_ALL_BLOCKS, "spacing": 0}
    results = ksweep.run(path, *backend.flags, *ONCE, *flags, **options, **settings)
    assert results.process.returncode in (0, 1)
    return results


@pytest.mark.sanitized
@pytest.mark.parametrize("path", sorted(EXPERIMENTS.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_experiment_plans(ksweep, path):
    assert int(ksweep("plan", path, "--count").stdout) > 1


@pytest.mark.backends("cuda", "opencl", "vulkan", "cpu")
def test_vector_multiply(ksweep, backend):
    rows = run(ksweep, backend, "vector-multiply", n=10_001, block="32,96").rows
    assert {(row["status"], row["max_error"]) for row in rows} == {("ok", "0")}


@pytest.mark.backends("vulkan")
def test_pipeline_build(ksweep, backend):
    rows = run(ksweep, backend, "pipeline-build", stages=16).rows
    assert [row["status"] for row in rows] == ["ok"] * 5
    assert all(0 < float(row["pipeline_ms"]) < float(row["compile_ms"]) for row in rows)


@pytest.mark.backends("cuda", "opencl")
def test_stale_output(ksweep, backend):
    results = run(ksweep, backend, "stale-output")
    assert [row["status"] for row in results.rows] == ["wrong"] * 3 + ["ok"] * 5


@pytest.mark.backends("cuda", "opencl")
def test_perlin_in_every_placement(ksweep, backend):
    only = "block == 192 and side == 1024 or block == 65536"
    results = run(ksweep, backend, "perlin", "--only", only)
    assert [row["status"] for row in results.where(block=192)] == ["ok"] * 12
    assert [row["status"] for row in results.where(block=65536)] == ["invalid"] * 4


@pytest.mark.backends("cpu")
def test_perlin_on_the_cpu(ksweep, backend):
    results = run(ksweep, backend, "perlin", side="32,256", threads=1)
    assert [row["status"] for row in results.where(variant="scalar")] == ["ok"] * 2
    for variant, features in {"sse": "ssse3", "avx2": "avx2 fma", "avx512": "avx512f"}.items():
        statuses = [row["status"] for row in results.where(variant=variant)]
        assert statuses == [status_with(features)] * 2


@pytest.mark.backends("cuda", "opencl")
def test_gemm(ksweep, backend):
    tiles = {"BLOCK_M": 32, "BLOCK_N": 64, "THREAD_N": 4, "UNROLL": 2, "search.cases": 1}
    rows = run(ksweep, backend, "gemm", m=128, **tiles).rows
    variants = ["tiled", "cublas"] if backend.name == "cuda" else ["tiled"]
    assert [(row["variant"], row["status"]) for row in rows] == [(each, "ok") for each in variants]


@pytest.mark.backends("cuda", "opencl")
def test_rotate(ksweep, backend):
    rows = run(ksweep, backend, "rotate", side=100, degrees="30,90").rows
    assert [row["status"] for row in rows] == ["ok"] * 6


@pytest.mark.backends("cuda")
def test_matmul(ksweep, backend, devices):
    """With more tiles than blocks, and with matrices that are not square."""
    if next(each["target"] for each in devices if each["backend"] == "cuda") != "sm_90":
        pytest.skip("wgmma needs a Hopper GPU")
    rows = run(ksweep, backend, "matmul", m=4096, n=1280, k=320).rows
    assert {row["status"] for row in rows} == {"ok"} and len({row["variant"] for row in rows}) == 7


@pytest.mark.backends("cpu")
def test_numpy_softmax(ksweep, backend):
    rows = run(ksweep, backend, "numpy-softmax", rows=37, cols=50).rows
    assert [row["status"] for row in rows] == ["ok"] * 8


@pytest.mark.backends("cuda", "opencl")
def test_split_devices(ksweep, backend):
    path, flags = EXPERIMENTS / "split-devices.yaml", ["--backend", backend.name, *ONCE]
    results = ksweep.run(
        path, *flags, "--device", ",".join([backend.kind] * 4), env=ONE_CODE_FOR_ALL_BLOCKS, side=64
    )
    assert [row["status"] for row in results.rows] == ["ok"] * 6


@pytest.mark.backends("cuda", "opencl")
def test_split_host(ksweep, backend):
    rows = run(ksweep, backend, "split-host", side=128, gpu_percent="0,50,100").rows
    assert [row["status"] for row in rows] == [status_with("avx2 fma")] * 3


@pytest.mark.backends("cpu")
def test_numa(ksweep, backend):
    results = run(ksweep, backend, "numa", n=2**16, hops=100, pages="normal", threads=1)
    assert [row["status"] for row in results.where(numa="local")] == ["ok"] * 2
    assert {row["status"] for row in results.rows} <= {"ok", "skipped"}


@pytest.mark.parametrize("path", sorted(EXPERIMENTS.glob("*.yaml")), ids=lambda path: path.stem)
def test_no_required_claim_depends_on_the_speed_of_the_machine(path):
    import yaml

    keys = yaml.safe_load(path.read_text())
    required = [x for x in keys.get("claims", []) if x.get("required", True)]
    assert not [x for x in required if re.search("time_us|_per_s|_ms|knee|speedup", x["holds"])]
    assert not [x for x in keys.get("published", []) if "says" in x and x.get("required", True)]
