"""Every CUDA kernel of the project compiles, which needs the toolkit but no GPU."""

import pytest
from driver import CASES, ROOT
from expectations import Case
from stand_ins import unoptimised_case

EXPERIMENTS = [
    path for path in sorted(ROOT.glob("experiments/*.yaml")) if ".cu" in path.read_text()
]
CUDA_CASES = [path for path in sorted(CASES.glob("*.yaml")) if "cuda" in Case(path).backends]


@pytest.mark.parametrize("path", EXPERIMENTS + CUDA_CASES, ids=lambda path: path.stem)
def test_compiles(ksweep, cases, path):
    flags = ["--backend", "cuda", "--compile", "sm_90"]
    if path in CUDA_CASES:
        case = Case(path)
        broken = case.variants_that_expect("compile_error") + case.variants_always_skipped()
        flags += ["--only", f"variant not in [{', '.join(broken)}]"] if broken else []
        path = unoptimised_case(path.stem, cases, ksweep.folder)
    process = ksweep("plan", path, *flags, status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert process.returncode == 0, process.stderr


def test_every_shipped_cuda_source_is_in_an_experiment():
    texts = "".join(path.read_text() for path in EXPERIMENTS)
    sources = [str(source.relative_to(ROOT)) for source in ROOT.glob("kernels/**/*.cu")]
    assert sources and [source for source in sources if source not in texts] == []


WGMMA = """
__global__ void k(float *out) { asm volatile("wgmma.fence.sync.aligned;"); out[threadIdx.x] = 1; }
#ifndef __CUDACC_RTC__
void launch(float *out) { k<<<1, 128>>>(out); }
#endif
"""


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ("launch: {items: 128}\ncompiler: nvrtc", 0),
        ("launch: {items: 128}\ncompiler: nvcc", 0),
        ("steps: [call: launch]", 0),
        ("steps: [call: launch]\nflags: [-arch, sm_90a]", 0),
        ("launch: {items: 128}\nflags: -arch=sm_90", 1),
        ("launch: {items: 128}\nflags: ['-gencode=arch=compute_90,code=sm_90']", 1),
    ],
    ids=["nvrtc", "nvcc", "call", "call-with-arch", "own-arch", "own-gencode"],
)
def test_wgmma_needs_no_flag_on_hopper(ksweep, keys, status):
    ksweep.write("k.cu", WGMMA)
    head = "source: k.cu\nbuffers: {out: {type: float, count: 128, role: out}}\nargs: [out]\n"
    process = ksweep("plan", ksweep.write("e.yaml", head + keys), "--compile=sm_90", status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert process.returncode == status, process.stdout + process.stderr
    assert ("wgmma" in process.stdout + process.stderr) == bool(status)


@pytest.mark.parametrize(
    ("target", "types"),
    [("sm_75", "half, uint8"), ("sm_80", "bfloat16, double"), ("sm_90", "float, int8, double")],
)
def test_the_tensor_cores_ceiling_compiles(ksweep, target, types):
    folder = ROOT / "runner/backend/cuda/embedded"
    names = ("builtin_prelude.cuh", "tensor_ceiling.cu")
    ksweep.write("ceiling.cu", "".join((folder / name).read_text() for name in names))
    variants = ", ".join(f"{name}: {{defines: {{TYPE_{name}: 1}}}}" for name in types.split(", "))
    file = ksweep.write(
        "ceiling.yaml",
        f"""
        source: ceiling.cu
        kernel: ks_ceiling
        compiler: nvrtc
        buffers: {{a: {{type: uint, count: 256, role: out}}}}
        args: [uint: 0, a, a, a, uint: 0, uint: 256, uint: 1, uint: 256]
        launch: {{grid: 1, block: 256}}
        variants: {{{variants}}}
        """,
    )
    process = ksweep("plan", file, "--compile", target, status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert process.returncode == 0, process.stderr
