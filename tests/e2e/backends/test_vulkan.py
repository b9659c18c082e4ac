"""What is particular to Vulkan. test_cases.py runs the conformance cases on it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from driver import CASES
from expectations import Case
from stand_ins import build_nvidia_driver, build_vulkan_gpu

VULKAN = ["--backend", "vulkan"]
on_vulkan = pytest.mark.backends("vulkan")

SHADER = """// A licence comes before the
/* #version 110 */
#version 450 core // and this is the version
#include "factor.glsl"
layout(local_size_x_id = 0) in;
layout(constant_id = 4) const float MORE = 0;
layout(binding = 0) buffer A { float src[]; };
layout(binding = 1) buffer B { float dst[]; };
layout(push_constant) uniform Scalars { int n; };
void main() {
    if (gl_GlobalInvocationID.x < n)
        dst[gl_GlobalInvocationID.x] = (FACTOR + MORE) * src[gl_GlobalInvocationID.x];
}
"""


def experiment(ksweep, source="k.comp", more="", shader=SHADER):
    ksweep.write("factor.glsl", "#define FACTOR 2\n")
    (ksweep.folder / "k.comp").write_bytes(shader.encode())
    return ksweep.experiment(f"source: {source}\nrepetitions: 2\n{more}")


def statuses(results):
    return [row["status"] for row in results.rows]


@on_vulkan
def test_a_shader_as_windows_saves_it_and_its_edited_include(ksweep, backend):
    path = experiment(ksweep, shader="\ufeff" + SHADER.replace("\n", "\r\n"))
    results = ksweep.run(path, *backend.flags)
    assert statuses(results) == ["ok"]
    assert list((results.folder / "inputs").rglob("factor.glsl"))
    ksweep.write("factor.glsl", "#define FACTOR 3\n")
    assert statuses(ksweep.run(path, *backend.flags, status=1)) == ["wrong"]


@on_vulkan
def test_an_error_names_the_shaders_own_line(ksweep, backend):
    path = experiment(ksweep, shader=SHADER.replace("< n", "< absent"))
    reason = ksweep.run(path, *backend.flags, status=1).row()["reason"]
    assert "k.comp:11" in reason and "absent" in reason


@on_vulkan
@pytest.mark.both_builds
def test_spirv_takes_constants_by_name_or_number(ksweep, backend):
    variants = """variants:
  named: {defines: {MORE: [0, 1]}}
  stripped: {source: stripped.spv, defines: {constant_4: [0, 1]}}
  cut_off: {source: cut.spv}
  text: {source: text.spv}
"""
    path = experiment(ksweep, "k.spv", variants)
    for flags in (["-o", "k.spv"], ["-O", "--target-env=vulkan1.3", "-o", "stripped.spv"]):
        subprocess.run(["glslc", "k.comp", *flags], cwd=ksweep.folder, check=True)
    (ksweep.folder / "cut.spv").write_bytes((ksweep.folder / "k.spv").read_bytes()[:-8])
    ksweep.write("text.spv", "; SPIR-V\n; Version: 1.0\nOpCapability Shader\n")
    results = ksweep.run(path, *backend.flags, status=1)
    assert statuses(results) == ["ok", "wrong"] * 2 + ["compile_error"] * 2
    assert "cut off" in results.row(variant="cut_off")["reason"]
    assert "not binary SPIR-V" in results.row(variant="text")["reason"]


@on_vulkan
def test_each_entry_point_of_a_linked_module_has_its_own_arguments(ksweep, backend):
    path = experiment(ksweep, "both.spv", "kernel: main\n")
    if not shutil.which("spirv-link"):
        pytest.skip("needs spirv-link")
    ksweep.write("other.comp", SHADER.replace("int n;", "int n, more;"))
    for command in (
        "glslc k.comp -o k.spv",
        "glslc other.comp -o other.spv",
    ):
        subprocess.run(command.split(), cwd=ksweep.folder, check=True)
    other = ksweep.folder / "other.spv"
    other.write_bytes(other.read_bytes().replace(b"main", b"more"))
    subprocess.run(
        ["spirv-link", "other.spv", "k.spv", "-o", "both.spv"], cwd=ksweep.folder, check=True
    )
    assert statuses(ksweep.run(path, *backend.flags)) == ["ok"]


@on_vulkan
def test_sanitize_says_that_it_checked_nothing(ksweep, backend):
    results = ksweep.run(experiment(ksweep, more="sanitize: all\n"), *backend.flags)
    assert "vulkan has no sanitizer" in results.process.stdout + results.process.stderr


@on_vulkan
def test_search_and_replay(ksweep, backend):
    more = "defines: {MORE: [0, 1]}\nsearch: {cases: 4}\n"
    results = ksweep.run(experiment(ksweep, more=more), *backend.flags, block="32,64", status=None)
    assert results.row(winner=1)["MORE"] == "0"
    replay = ksweep("replay", results.folder, results.where(MORE=1)[0]["case"], status=1)
    assert "dst[0]" in replay.stdout + replay.stderr


@on_vulkan
def test_the_block_macros_follow_the_block(ksweep, backend):
    shader = SHADER.replace("local_size_x_id = 0", "local_size_x = KS_BLOCK_X")
    path = experiment(ksweep, shader=shader)
    assert statuses(ksweep.run(path, *backend.flags, block="32,48")) == ["ok"] * 2
    assert "the block is 'auto'" in ksweep("plan", path, "--set", "block=auto", status=2).stderr


@pytest.mark.sanitized
def test_copies_alone_run_on_vulkan_only_if_it_is_named(ksweep):
    text = "buffers: {a: {type: int, count: 4}, b: {type: int, count: 4, role: out}}\n"
    text += "steps: [copy: {from: a, to: b}]\n"
    assert ksweep("plan", ksweep.write("all.yaml", text), "--count").stdout == "3\n"
    named = ksweep.write("named.yaml", text + "backend: [vulkan, cpu]\n")
    assert ksweep("plan", named, "--count").stdout == "2\n"


def test_without_a_driver_or_a_compiler_the_cases_are_skipped(ksweep, tmp_path):
    path = experiment(ksweep)
    no_driver = {"VK_ICD_FILENAMES": "absent.json"}
    row = ksweep.run(path, env=no_driver, status=None).row()
    assert row["status"] == "skipped" and "no Vulkan driver" in row["reason"]
    for tool in ("cc", "as", "ld"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    row = ksweep.run(path, env={"PATH": str(tmp_path)}, status=None).row()
    assert row["status"] == "skipped" and "glslc is not installed" in row["reason"]


def test_the_validation_layer_is_watching(ksweep):
    """Otherwise its silence in the other tests would mean nothing."""
    path = experiment(ksweep, "k.spv")
    subprocess.run(["glslc", "k.comp", "-o", "k.spv"], cwd=ksweep.folder, check=True)
    code = (ksweep.folder / "k.spv").read_bytes()
    glsl, opencl = (bytes([14, 0, 3, 0, 0, 0, 0, 0, memory_model]) for memory_model in (1, 2))
    (ksweep.folder / "k.spv").write_bytes(code.replace(glsl, opencl, 1))
    results = ksweep.run(path, status=1)
    assert (
        "Validation Error" in (results.folder / "logs" / f"{results.row()['case']}.log").read_text()
    )


@pytest.fixture
def gpu(ksweep, common_folder):
    """lavapipe, described as a GPU."""
    folder = build_vulkan_gpu(common_folder / "vulkan-gpu")
    ksweep.environment = ksweep.environment | {"LD_LIBRARY_PATH": str(folder)}
    return ksweep


@pytest.mark.parametrize(
    "name", ["bounds", "calls", "copies", "right", "unwritten", "wrong-values"]
)
def test_the_cases_with_checks_on_the_device(gpu, cases, name):
    mib = {"right": "32", "wrong-values": "48"}.get(name, "4")
    flags = [*VULKAN, "--repetitions", 1]
    if name == "unwritten":
        flags += ["--only", "variant != every_byte_value"]
    results = gpu.run(cases / f"{name}.yaml", *flags, env={"FAKE_MIB": mib}, status=None)
    Case(CASES / f"{name}.yaml").check(results, "gpu")


@pytest.mark.parametrize("device", ["cpu", "gpu"])
@pytest.mark.parametrize(
    "name", ["answers", "disasters", "large", "leftovers", "narrow-and-complex"]
)
def test_more_cases_on_lavapipe(request, cases, name, device):
    """These files name no shader, which keeps theirs out of `make test-gpu`."""
    ksweep = request.getfixturevalue("gpu" if device == "gpu" else "ksweep")
    original, path = CASES / f"{name}.yaml", cases / f"{name}-on-{device}.yaml"
    text = re.sub(r"source: \{cuda: ([\w-]+)\.c, .*", r"source: \1.comp", original.read_text())
    path.write_text(text.replace("  hang:", "  hang:\n    launch: {items: 2^21}"))
    # A shader has no illegal address, and GLSL has no names of kernels.
    only = ["--only", "variant not in [illegal_address, no_such_kernel]"] * (name == "disasters")
    mib = "64" if name in ("answers", "large") else "4"
    results = ksweep.run(path, *VULKAN, *only, env={"FAKE_MIB": mib}, status=None)
    Case(original).check(results, device)


def test_many_pipelines_are_created_at_once_and_each_case_keeps_its_own(gpu):
    more = "defines: {MORE: [0, 1]}\nlaunch: {items: n, block: [16, 32, 64, 128, 2^20]}"
    results = gpu.run(experiment(gpu, more=more), *VULKAN, status=1)
    assert [row["status"] for row in results.where(MORE=0)] == ["ok"] * 4 + ["invalid"]
    assert [row["status"] for row in results.where(MORE=1)] == ["wrong"] * 4 + ["invalid"]
    assert all(float(row["pipeline_ms"]) > 0 for row in results.where(status="ok"))


def test_the_devices_own_check_measures_the_error_as_the_host_does(gpu, cases):
    text = """
source: types.comp
params:
  T: [half, bfloat16, float, double, fp8_e4m3, fp8_e5m2, int8, uint16, int64]
  mask: [1, 128]
buffers:
  src: {type: T, count: 99, init: {formula: i % 7 + 1}}
  dst: {type: T, count: 99, role: out, rtol: 0, atol: 1e30}
args: [src, dst, int: 99 * sizeof(T), int: mask]
launch: {items: 99, block: 64}
reference: {source: types.c, kernel: copy, args: [src, dst, int: 99 * sizeof(T), int: 0]}
restarts: 1
repetitions: 1
"""
    for name in ("types.comp", "types.c", "portable.glsl", "portable.h"):
        shutil.copy(CASES / name, gpu.folder)
    path = gpu.write("e.yaml", text)
    on_device, on_host = (gpu.run(path, env=env).rows for env in ({}, {"LD_LIBRARY_PATH": ""}))
    errors = [float(row["max_error"]) for row in on_host]
    assert min(errors) > 0
    assert [float(row["max_error"]) for row in on_device] == pytest.approx(errors, rel=1e-6)


def test_a_transfer_larger_than_the_staging_buffer(gpu):
    text = """
backend: vulkan
params: {width: [5_000_001, 100_001], height: 5_000_001 // width, n: width * height}
buffers:
  src: {type: int, count: n, placement: host, init: {formula: i}}
  tmp: {type: int, count: n + height, role: scratch}
  dst: {type: int, count: n, placement: host, role: out}
steps:
  - copy: {from: src, to: tmp, width: width, height: height, to_pitch: width + 1}
  - copy: {from: tmp, to: dst, width: width, height: height, from_pitch: width + 1}
reference: {backend: cpu, steps: [copy: {from: src, to: dst}]}
cache: warm
restarts: 1
repetitions: 1
"""
    assert statuses(gpu.run(gpu.write("e.yaml", text), env={"FAKE_MIB": "32"})) == ["ok"] * 2


def test_a_lost_device_costs_one_row(gpu):
    results = gpu.run(experiment(gpu), block="64,100,128", env={"FAKE_LOSING_GRID": "10"}, status=1)
    assert statuses(results) == ["ok", "crashed", "ok"]
    assert "device was lost" in results.row(block=100)["reason"]
    assert results.row(block=64)["registers"] == "23"


def test_false_stamps_give_way_to_the_hosts_clock(gpu):
    path = experiment(gpu)
    assert gpu.run(path).row()["timer"] == "events"
    assert gpu.run(path, env={"FAKE_STAMPS": "1"}).row()["timer"] == "host"


def test_a_shader_that_needs_a_missing_feature_is_skipped(gpu):
    variants = "variants: {plain: , a: {source: doubles.comp}, b: {source: clusters.comp}}\n"
    extension = "#extension GL_KHR_shader_subgroup_clustered : require\n#include"
    clustered = SHADER.replace("(FACTOR + MORE) *", "subgroupClusteredAdd(2.0, 1) *")
    gpu.write("clusters.comp", clustered.replace("#include", extension))
    gpu.write("doubles.comp", SHADER.replace("(FACTOR + MORE)", "float(double(n) / 500)"))
    results = gpu.run(experiment(gpu, more=variants), env={"FAKE_NO_DOUBLE": "1"})
    assert statuses(results) == ["ok", "skipped", "skipped"]


def test_one_gpu_has_one_identity_under_cuda_and_vulkan(gpu, common_folder):
    """A device's lock is named after its UUID."""
    folders = [gpu.environment["LD_LIBRARY_PATH"], build_nvidia_driver(common_folder / "nvidia")]
    gpu.environment |= {"LD_LIBRARY_PATH": ":".join(map(str, folders))}
    devices = {row["backend"]: row for row in gpu.table("devices", "--csv")}
    for fact in ("uuid", "cache_bytes"):
        assert devices["vulkan"][fact] == devices["cuda"][fact] != ""


def napping(ksweep):
    """Leaves the GPU idle for `nap_us` in the first launch."""
    body = "static int calls; usleep(calls++ ? 0 : us);"
    ksweep.write("nap.c", f"#include <unistd.h>\nvoid nap(int us) {{ {body} }}\n")
    steps = "steps: [{call: nap, source: nap.c, args: [int: nap_us]}, kernel: twice]"
    return ksweep.experiment("source: twice.comp\nparams: {n: 1000, nap_us: 0}\n" + steps)


@pytest.mark.parametrize("failure", ["", "cuDevicePrimaryCtxRetain=2"])
def test_a_long_restart_gets_one_cuda_context_or_a_note(gpu, common_folder, failure):
    folders = [gpu.environment["LD_LIBRARY_PATH"], build_nvidia_driver(common_folder / "nvidia")]
    log = gpu.write("driver.log", "")
    env = {"LD_LIBRARY_PATH": ":".join(map(str, folders)), "FAKE_CUDA_LOG": str(log)}
    results = gpu.run(napping(gpu), env=env | {"FAKE_CUDA_FAIL": failure}, nap_us=2_600_000)
    assert results.row()["status"] == "ok"
    processes = [line.split()[0] for line in log.read_text().splitlines()]
    assert len(set(processes)) == len(processes) and bool(processes) != bool(failure)
    assert ("could not hold the clock" in results.process.stdout) == bool(failure)


@on_vulkan
@pytest.mark.alone
def test_an_idle_gpu_gets_its_clock_back(ksweep, backend):
    """NVIDIA's driver lowers the clock some seconds after Vulkan has opened the GPU."""
    path = napping(ksweep)
    early = ksweep.run(path, *backend.flags).samples[0]["clock_mhz"]
    if not early:
        pytest.skip("needs an NVIDIA GPU")
    results = ksweep.run(path, *backend.flags, nap_us=7_000_000)
    assert float(results.samples[0]["clock_mhz"]) > 0.9 * float(early)
    assert "busy_device" not in results.row()["warnings"]


def test_a_gpu_that_cuda_hides_is_neither_listed_nor_opened(gpu, common_folder):
    """The loader lists lavapipe once for each of its files."""
    lavapipe = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    drivers = [shutil.copy(lavapipe, gpu.folder / name) for name in ("a.json", "b.json")]
    folders = [gpu.environment["LD_LIBRARY_PATH"], build_nvidia_driver(common_folder / "nvidia")]
    gpu.environment |= {
        "LD_LIBRARY_PATH": ":".join(map(str, folders)),
        "VK_DRIVER_FILES": ":".join(map(str, drivers)),
        "FAKE_FOREIGN": "1",
    }

    def listed():
        rows = gpu.table("devices", "--csv")
        return [(row["index"], row["uuid"][-2:]) for row in rows if row["backend"] == "vulkan"]

    assert listed() == [("0", "22"), ("1", "11")]
    gpu.environment |= {"CUDA_VISIBLE_DEVICES": "1"}
    assert listed() == [("0", "11")]
    assert gpu.run(experiment(gpu)).row()["status"] == "ok"
