"""Every CUDA kernel of the project compiles, which needs the toolkit but no GPU."""

import struct
import subprocess

import pytest
from driver import CASES, ROOT, parse_csv
from expectations import Case
from stand_ins import unoptimised_case

EXPERIMENTS = [
    path for path in sorted(ROOT.glob("experiments/*.yaml")) if ".cu" in path.read_text()
]
WITH_TRITON = [path for path in EXPERIMENTS if "triton:" in path.read_text()]
EXPERIMENTS = [path for path in EXPERIMENTS if path not in WITH_TRITON]
CUDA_CASES = [path for path in sorted(CASES.glob("*.yaml")) if "cuda" in Case(path).backends]


@pytest.mark.parametrize("path", EXPERIMENTS + CUDA_CASES, ids=lambda path: path.stem)
def test_compiles(ksweep, cases, path):
    flags = ["--backend", "cuda"]
    if path.stem == "matmul":  # its other cases differ only in constants
        flags += ["--only", "variant in [tiles, wmma, wgmma, cublas] or STAGES * BOXES == 8"]
    if path in CUDA_CASES:
        case = Case(path)
        broken = case.variants_that_expect("compile_error") + case.variants_always_skipped()
        flags += ["--only", f"variant not in [{', '.join(broken)}]"] if broken else []
        path = unoptimised_case(path.stem, cases, ksweep.folder)
    assert ksweep.preview(path, *flags)


@pytest.mark.parametrize("path", WITH_TRITON, ids=lambda path: path.stem)
def test_triton_kernels_compile(ksweep, path):
    """Without PyTorch for CUDA the cases lack their reference, but their resources are known."""
    ksweep.environment |= {"PYTHONPATH": str(ROOT / "build/packages")}
    one = "BM + BN + BK + num_stages == 163 and " if path.stem == "triton-matmul" else ""
    only = f"variant == cuda or variant == triton and {one}num_warps == 4"
    flags = ["--only", only, "--compile", "sm_90", "--csv"]
    rows = parse_csv(ksweep("plan", path, *flags, status=None).stdout)
    assert {row["variant"] for row in rows} == {"cuda", "triton"}
    assert all(int(row["registers"]) > 0 for row in rows), rows


def test_every_shipped_cuda_source_is_in_an_experiment():
    texts = "".join(path.read_text() for path in EXPERIMENTS + WITH_TRITON)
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
    [row] = ksweep.preview(ksweep.write("e.yaml", head + keys), status=status)
    assert ("wgmma" in row["reason"]) == bool(status)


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
    assert {row["status"] for row in ksweep.preview(file, target=target)} == {"ok"}


def machine_code(image):
    """The code sections of the ELF image that these bytes start with, by name."""
    table, size, count, names = struct.unpack_from("<Q10xHHH", image, 0x28)
    sections = [struct.unpack_from("<I20xQQ", image, table + i * size) for i in range(count)]
    named = {
        image[sections[names][1] + name :].split(b"\0", 1)[0]: image[start : start + length]
        for name, start, length in sections
    }
    return {name: code for name, code in named.items() if name.startswith(b".text.")}


# A device variable with this kernel's address would change its code, and any other device variable
# would move `calls`.
SHIPPED = """
__device__ unsigned calls;
__constant__ float weights[8];
template <int N> __global__ void __launch_bounds__(128) blend(const float *in, float *out, int n) {
    float sums[N] = {};
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        for (int j = 0; j < N; j++) sums[j] += sinf(in[(i + j) % n]) * weights[j % 8];
    for (int j = 0; j < N; j++) out[threadIdx.x * N + j] = sums[j] / n;
    atomicAdd(&calls, 1);
}
template __global__ void blend<6>(const float *, float *, int);
"""


@pytest.mark.parametrize("compiler", ["nvrtc", "nvcc"])
def test_the_machine_code_is_what_nvcc_builds(ksweep, compiler):
    ksweep.write("k.cu", SHIPPED)
    path = ksweep.experiment(f"source: k.cu\nkernel: blend<6>\ncompiler: {compiler}")
    cache = ksweep.folder / "cache"
    ksweep.preview(path, env={"KSWEEP_CACHE": str(cache)})
    command = ["nvcc", "-cubin", "-gencode=arch=compute_90a,code=sm_90a", "k.cu"]
    subprocess.run(command, cwd=ksweep.folder, check=True)
    shipped = machine_code((ksweep.folder / "k.cubin").read_bytes())
    images = [file.read_bytes() for file in cache.rglob("*") if file.is_file()]
    assert shipped and shipped in [machine_code(x) for x in images if x.startswith(b"\x7fELF")]


LIMITED = """
#include <algorithm>
__global__ void __launch_bounds__(128) limited(const float *in, float *out, int n) {
    __shared__ float stage[FLOATS];
    float kept[512];
    for (int i = 0; i < n % 512; i++) kept[i] = in[i];
    stage[threadIdx.x * 64 % FLOATS] = kept[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = stage[n];
}
"""


def test_a_preview_lists_limits_and_counts_outcomes(ksweep):
    ksweep.write("limited.cu", LIMITED)
    path = ksweep.experiment("""
        source: limited.cu
        params: {n: 1000, separate: "'false'"}
        flags: -rdc=$separate
        defines: {FLOATS: [1024, 16384]}
        launch: {grid: 1, block: [128, 512, 2048], shared: 16}
    """)
    fits, beyond_kernel, beyond_device, too_large, *_ = ksweep.preview(path)
    assert (fits["status"], fits["kernel_max_block"], fits["spilled_bytes"]) == ("ok", "128", "0")
    assert (fits["shared_bytes"], fits["local_bytes"]) == ("4112", "2048")
    assert int(fits["registers"]) > 0
    assert beyond_kernel["status"] == "invalid" and "launch bounds" in beyond_kernel["reason"]
    assert beyond_device["status"] == "invalid" and "1024" in beyond_device["reason"]
    assert too_large["status"] == "invalid" and "shared data" in too_large["reason"]

    [relocatable, *_] = ksweep.preview(path, "--set=FLOATS=1024", "--set=separate=true")
    assert relocatable["shared_bytes"] == "4112"

    process = ksweep("plan", path, "--compile=sm_90", "--set=FLOATS=16384", status=1)
    assert process.stdout.splitlines()[-1] == "0 of 3 cases can run on sm_90; 3 invalid."
    assert "algorithm" not in process.stderr  # which NVRTC lacks, and nvcc found


@pytest.mark.sanitized
def test_a_preview_knows_what_an_architecture_has(ksweep):
    path = ksweep.experiment("""
        variants:
          clustered: {launch: {cluster: 2}}
          large: {launch: {shared: 128KiB}}
    """)
    statuses = {"sm_90": ["ok", "ok"], "sm_80": ["skipped", "ok"], "sm_86": ["skipped", "invalid"]}
    for target, expected in statuses.items():
        rows = ksweep.preview(path, target=target, status=int("ok" not in expected))
        assert [row["status"] for row in rows] == expected
    assert "sm_90" in ksweep("plan", path, "--compile=hopper", status=2).stderr


@pytest.mark.backends("cuda")
def test_a_preview_agrees_with_the_driver(ksweep, backend, devices):
    ksweep.write("limited.cu", LIMITED)
    ksweep.write("k.cu", SHIPPED)
    path = ksweep.experiment("""
        reference: ~
        buffers: {src: {type: float, count: 1024}, dst: {type: float, count: 8192, role: scratch}}
        launch: {grid: 1, block: [128, 1024], shared: extra}
        params: {n: 1000, extra: [0, 16]}
        variants:
          limited: {source: limited.cu, defines: {FLOATS: [1024, 16384]}}
          blend: {source: k.cu, kernel: blend<$N>, params: {N: [6, 64]}}
    """)
    target = next(device["target"] for device in devices if device["backend"] == "cuda")
    columns = ["case", "registers", "spilled_bytes", "local_bytes", "shared_bytes"]
    rows = ksweep.run(path, *backend.flags).rows
    for row, seen in zip(rows, ksweep.preview(path, target=target), strict=True):
        assert seen["status"] == row["status"].replace("unverified", "ok")
        if seen["status"] == "ok":
            assert [seen[x] for x in columns] == [row[x] for x in columns]
