"""The CUDA backend's own logic, on the stand-in driver that fakes/cuda.c describes.

The compiler is the real one. Only `make test-gpu` shows that a real driver behaves the same.
"""

import shutil
from collections import namedtuple

import pytest
from driver import CASES, wait_until
from expectations import Case
from functions import python_experiment
from lab import measurements, read_until
from stand_ins import FAKES, build_cuda_kernels, build_nvidia_driver, cuda_toolkit, unoptimised_case

CUDA = ["--backend", "cuda"]
LAUNCH_US = 3.024  # on the simulated clock, for the 1,024 threads of the default experiment
Event = namedtuple("Event", "process device what kernel")


@pytest.fixture(scope="session")
def driver(common_folder):
    return build_nvidia_driver(common_folder / "nvidia")


@pytest.fixture
def ksweep(ksweep, driver):
    """With one GPU, which can run cases/twice.cu."""
    ksweep.environment = ksweep.environment | {
        "LD_LIBRARY_PATH": str(driver),
        "FAKE_CUDA_KERNELS": str(build_cuda_kernels(driver / "twice.so", [CASES / "twice.cu"])),
        "FAKE_CUDA_LOG": str(ksweep.folder / "driver.log"),
    }
    return ksweep


def kernels_of(ksweep, *sources):
    return {"FAKE_CUDA_KERNELS": str(build_cuda_kernels(ksweep.folder / "kernels.so", sources))}


def events(ksweep, what):
    lines = (ksweep.folder / "driver.log").read_text().splitlines()
    return [event for event in (Event(*line.split()) for line in lines) if event.what == what]


def listed(ksweep, letters):
    ksweep.environment |= {"FAKE_CUDA_DEVICES": letters}
    return [row for row in ksweep.table("devices", "--csv") if row["backend"] == "cuda"]


def test_devices_are_listed_with_their_limits(ksweep):
    columns = ["index", "name", "kind", "target", "compute_units", "memory_bytes", "shared_bytes"]
    first, second = listed(ksweep, "go")
    assert [first[x] for x in columns] == [
        "0",
        "Stand-in H",
        "gpu",
        "sm_90",
        "8",
        "268435456",
        "166912",
    ]
    assert [second[x] for x in columns[:5]] == ["1", "Stand-in A", "gpu", "sm_80", "4"]
    assert first["driver"] == "CUDA 12.4"
    assert second["uuid"] == "GPU-22222222-2222-2222-2222-222222222222"


@pytest.mark.parametrize(
    "env, words",
    [
        ({"FAKE_CUDA_DEVICES": ""}, "CUDA_ERROR_NO_DEVICE"),
        ({"FAKE_CUDA_FAIL": "cuInit=803"}, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"),
        ({"FAKE_CUDA_FAIL": "cuDeviceGetName=999"}, "listing devices"),
    ],
    ids=["no device", "mismatch", "listing"],
)
def test_the_list_says_why_there_is_no_gpu(ksweep, env, words):
    output = ksweep("devices", env=env).stdout
    assert words in output and "Stand-in" not in output


def test_a_driver_that_cannot_start_stops_the_run(ksweep):
    process = ksweep("run", ksweep.experiment(), env={"FAKE_CUDA_FAIL": "cuInit=803"}, status=3)
    assert "DRIVER_MISMATCH" in process.stderr and "nothing was measured" in process.stderr


SOURCES_OF_CASES = {
    "arguments": ["arguments.c"],
    "bounds": ["bounds.c"],
    "copies": [],
    "graphs": ["steps.c"],
    "steps": ["steps.c", "twice.cu"],
    "structs": ["structs.c", "addresses.c"],
    "symbols": ["symbols.c", "twice.cu"],
    "unwritten": ["unwritten.c"],
}


@pytest.mark.sanitized
@pytest.mark.parametrize("name", SOURCES_OF_CASES)
def test_case(ksweep, cases, name):
    """Those whose kernels need no defines and no barriers."""
    env = kernels_of(ksweep, *(CASES / source for source in SOURCES_OF_CASES[name]))
    results = ksweep.run(unoptimised_case(name, cases, ksweep.folder), *CUDA, env=env, status=None)
    Case(CASES / f"{name}.yaml").check(results, "gpu")


@pytest.mark.parametrize(
    "kernel, error",
    [("traps", "CUDA_ERROR_LAUNCH_FAILED"), ("strays", "CUDA_ERROR_ILLEGAL_ADDRESS")],
)
def test_a_fault_fails_its_own_case_and_the_rest_get_a_new_context(ksweep, kernel, error):
    source = ksweep.write(
        "faults.cu",
        (CASES / "twice.cu").read_text()
        + "__global__ void traps(const float *in, float *out, int n) { __trap(); }\n"
        + "__global__ void strays(const float *in, float *out, int n) { out[n + 64] = 0; }\n",
    )
    path = ksweep.experiment(f"""
        source: faults.cu
        restarts: 2
        variants:
          faulty: {{kernel: {kernel}}}
          healthy: {{kernel: twice, params: {{n: [8, 9]}}}}""")
    run = ksweep.run(path, *CUDA, env=kernels_of(ksweep, source), status=1)
    faulty = run.row(variant="faulty")
    assert (faulty["status"], faulty["time_us"]) == ("crashed", "") and error in faulty["reason"]
    assert [(x["status"], x["restarts"]) for x in run.where(variant="healthy")] == [("ok", "2")] * 2


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "failure, status, exit_status, words",
    [
        ("cuInit=34", "skipped", 3, "STUB_LIBRARY"),
        ("cuDevicePrimaryCtxRetain=46", "pending", 3, "opening the device"),
        ("cuModuleLoadData=209", "skipped", 3, "another kind of GPU"),
        ("cuMemCreate=2", "invalid", 3, "OUT_OF_MEMORY"),
        ("cuMemcpyHtoD=999", "crashed", 1, "uploading"),
        ("cuMemcpyDtoH=999", "crashed", 1, "downloading"),
        ("cuLaunchKernel=701", "invalid", 3, "OUT_OF_RESOURCES"),
        ("cuLaunchKernel=12345", "crashed", 1, "unknown error"),
    ],
)
def test_an_error_of_the_driver_leaves_no_time(ksweep, failure, status, exit_status, words):
    env = {"FAKE_CUDA_FAIL": failure}
    run = ksweep.run(ksweep.experiment(), *CUDA, env=env, status=exit_status)
    assert (run.row()["status"], run.row()["time_us"]) == (status, "")
    assert words in run.row()["reason"] + run.process.stderr


@pytest.mark.parametrize(
    "timer, failure, used",
    [
        ("auto", "", "cupti"),
        ("events", "", "events"),
        ("kernels", "", "kernels"),
        ("auto", "cuptiActivityRegisterCallbacks=1", "events"),
        ("auto", "cuptiActivityEnable=1", "events"),
        ("auto", "cuptiActivityFlushAll=1", "events"),
    ],
)
def test_a_time_is_the_kernels_alone(ksweep, timer, failure, used):
    """The simulated clock also counts the other launches, and 1 ms for queuing outside a gate."""
    run = ksweep.run(ksweep.experiment(), *CUDA, env={"FAKE_CUDA_FAIL": failure}, timer=timer)
    assert run.row()["timer"] == used
    assert {round(float(sample["time_us"]), 3) for sample in run.samples} == {LAUNCH_US}


@pytest.mark.parametrize(
    "timer, graph, queuing_us",
    [("events", "false", 1000), ("events", "true", 0), ("kernels", "false", 0)],
)
def test_only_events_without_a_graph_count_queuing(ksweep, timer, graph, queuing_us):
    path = ksweep.experiment("steps: [{kernel: twice}, {kernel: twice}]\nplots: []")
    row = ksweep.run(path, *CUDA, timer=timer, graph=graph).row()
    assert float(row["time_us"]) == pytest.approx(2 * LAUNCH_US + queuing_us, abs=0.01)
    assert bool(events(ksweep, "graph")) == (graph == "true")


def test_the_timer_of_kernels_needs_cupti(ksweep):
    env = {"FAKE_CUDA_FAIL": "cuptiActivityEnable=1"}
    row = ksweep.run(ksweep.experiment(), *CUDA, env=env, timer="kernels", status=None).row()
    assert row["status"] == "skipped" and "CUPTI" in row["reason"]


def run_with_coarse_clock(ksweep, timer="events"):
    """One step of the clock is longer than the whole run, so every launch reads as 0."""
    env = {"FAKE_CUDA_TICK_NS": str(10**11)}
    return ksweep.run(ksweep.experiment(), *CUDA, env=env, timer=timer).row()


@pytest.mark.parametrize("timer", ["auto", "events"])
def test_a_coarse_clock_gives_no_time_of_zero(ksweep, timer):
    assert float(run_with_coarse_clock(ksweep, timer)["min_us"]) > 0


def test_a_coarse_clock_gives_a_warning(ksweep):
    assert "timer_floor" in run_with_coarse_clock(ksweep)["warnings"]


def test_a_kernels_limits_are_reported_and_enforced(ksweep):
    run = ksweep.run(ksweep.experiment("launch: {items: n, block: [64, auto, 1024]}"), *CUDA)
    row = run.row(block=64)
    assert (row["registers"], row["occupancy_bound"]) == ("128", "registers")
    assert float(row["occupancy"]) == float(row["waves"]) == 0.25
    assert run.row(block="auto")["status"] == "ok"
    assert run.row(block=1024)["status"] == "invalid"
    assert "128 registers" in run.row(block=1024)["reason"]


def test_shared_memory_beyond_48_kib_is_asked_for(ksweep):
    path = ksweep.experiment("""
        params: {n: 1000, excess: [0, 1]}
        launch: {items: n, block: 64, shared: device.shared_bytes + excess}""")
    rows = ksweep.run(path, *CUDA).rows
    assert [row["status"] for row in rows] == ["ok", "invalid"]


def test_tables_reach_the_kernel_in_each_placement(ksweep):
    """The host build reads the address at the start of each kind of parameter, or the variable."""
    source = ksweep.write(
        "tables.cu",
        """
        #ifndef KS_TABLE
        #define KS_TABLE(name) const float *name
        #define KS_STAGE(name)
        #define KS_READ(name, i) (is_constant ? ks_constant_src : name)[i]
        float ks_constant_src[1000];
        #endif
        __global__ void tables(KS_TABLE(src), float *out, int n, int is_constant) {
            KS_STAGE(src);
            for (int i = threadIdx.x; i < n; i += blockDim.x)
                out[i] = 2 * KS_READ(src, i);
        }
        """,
    )
    path = ksweep.experiment("""
        source: tables.cu
        params: {n: 1000, memory: [global, constant, texture, shared, pinned]}
        buffers:
          src: {type: float, count: n, placement: memory}
          dst: {type: float, count: n, role: out}
        args: [src, dst, int: n, int: memory == constant]""")
    rows = ksweep.run(path, *CUDA, env=kernels_of(ksweep, source)).rows
    assert [row["status"] for row in rows] == ["ok"] * 5


@pytest.mark.parametrize("compiler", ["nvcc", "nvrtc"])
def test_a_module_without_variables_is_loaded_once(ksweep, compiler):
    ksweep.run(ksweep.experiment("params: {n: [10, 20, 30]}"), *CUDA, compiler=compiler)
    assert events(ksweep, "launch") and not events(ksweep, "unload")


def test_a_module_with_variables_is_loaded_again_for_each_case(ksweep):
    source = ksweep.write(
        "keeps.cu",
        """
        __device__ int first_n;
        __global__ void keeps(const float *in, float *out, int n) {
            first_n = first_n ? first_n : n;
            if (threadIdx.x < n && first_n == n)
                out[threadIdx.x] = 2 * in[threadIdx.x];
        }
        """,
    )
    path = ksweep.experiment("source: keeps.cu\nparams: {n: [10, 20, 30]}")
    rows = ksweep.run(path, *CUDA, env=kernels_of(ksweep, source)).rows
    assert [row["status"] for row in rows] == ["ok"] * 3
    assert (
        len({event.process for event in events(ksweep, "launch") if event.kernel == "keeps"}) == 1
    )


def test_two_models_each_run_the_code_for_their_own_target(ksweep):
    """The older one has no virtual memory management."""
    env = {"FAKE_CUDA_DEVICES": "go"}
    run = ksweep.run(ksweep.experiment(), *CUDA, "--device", "all", env=env)
    assert {row["device"]: row["status"] for row in run.rows} == {
        "Stand-in H": "ok",
        "Stand-in A": "ok",
    }
    assert [device["target"] for device in run.provenance["devices"][:2]] == ["sm_90", "sm_80"]
    assert {event.device for event in events(ksweep, "launch")} == {"0", "1"}


@pytest.mark.parametrize("choice", ["1", "Stand-in A", "GPU-2222"])
def test_only_the_chosen_device_is_opened(ksweep, choice):
    run = ksweep.run(
        ksweep.experiment(), *CUDA, "--device", choice, env={"FAKE_CUDA_DEVICES": "go"}
    )
    assert run.row()["device"] == "Stand-in A"
    assert {event.device for event in events(ksweep, "open")} == {"1"}


def test_mig_instances_are_devices_of_their_own(ksweep):
    """NVML does not know them by the UUID of a GPU, which must not stop a run."""
    assert len({row["uuid"] for row in listed(ksweep, "mm")}) == 2
    path = ksweep.experiment("params: {n: [1000, 2^23]}")
    run = ksweep.run(path, *CUDA, "--device", "all", env={"FAKE_NVML_GPU": "GPU-hot"})
    for index in (0, 1):
        device = f"#{index} Stand-in H MIG 1g"
        assert run.row(device=device, n=1000)["status"] == "ok"
        assert run.row(device=device, n=2**23)["status"] == "invalid"


@pytest.mark.parametrize(
    "state, warnings",
    [
        ("hot", {"throttled"}),
        ("two-processes", {"busy_device"}),
        ("two-mps-clients", {"busy_device"}),
        ("desktop", {"busy_device"}),
        ("one-process", set()),
        ("vulkan", set()),
        ("one-mps-client", set()),
    ],
)
def test_nvmls_readings_become_warnings(ksweep, state, warnings):
    row = ksweep.run(ksweep.experiment(), *CUDA, env={"FAKE_NVML_GPU": f"GPU-{state}"}).row()
    assert set(row["warnings"].split()) - {"timer_floor"} == warnings


def test_each_restart_has_the_gpus_clock_and_temperature(ksweep):
    run = ksweep.run(ksweep.experiment(), *CUDA, env={"FAKE_NVML_GPU": "GPU-hot"})
    assert {(each["clock_mhz"], each["temperature_c"]) for each in run.samples} == {("900", "91")}
    assert "900 MHz and 91 degrees" in " ".join(run.process.stdout.split())
    assert "cannot see" not in run.process.stdout


def test_a_gpu_whose_processes_are_hidden_is_not_called_idle(ksweep):
    run = ksweep.run(ksweep.experiment(), *CUDA, env={"FAKE_NVML_GPU": "GPU-secret"})
    assert "cannot see whether other programs" in " ".join(run.process.stdout.split())


@pytest.mark.parametrize("timer", ["auto", "events"])
@pytest.mark.parametrize("tick_ns", [32, 1024])
def test_an_interval_is_as_wide_as_the_clocks_real_step(ksweep, timer, tick_ns):
    env = {"FAKE_CUDA_TICK_NS": str(tick_ns)}
    row = ksweep.run(ksweep.experiment(), *CUDA, env=env, timer=timer, restarts=6).row()
    reach_ns = 1e3 * (float(row["ci_high_us"]) - float(row["time_us"]))
    assert tick_ns - 1 <= reach_ns <= 2 * tick_ns + 1


def test_blocking_launches_do_not_reach_the_driver(ksweep):
    run = ksweep.run(ksweep.experiment(), *CUDA, env={"CUDA_LAUNCH_BLOCKING": "1"}, timer="events")
    assert run.row()["status"] == "ok"


def test_nvml_finds_a_mig_instance(ksweep):
    row = ksweep.run(ksweep.experiment(), *CUDA, env={"FAKE_CUDA_DEVICES": "m"}).row()
    assert "busy_device" in row["warnings"]


def test_the_clock_of_an_integrated_gpu_sets_no_peak(ksweep):
    path = ksweep.experiment("params: {n: 2^20}\nwork: {bytes: 8 * n}")
    assert (
        "above_peak"
        not in ksweep.run(path, *CUDA, env={"FAKE_CUDA_DEVICES": "j"}).row()["warnings"]
    )


def test_a_gpu_in_exclusive_mode_has_one_process_at_a_time(ksweep):
    path = ksweep.experiment("""
        reference: {source: twice.cu, kernel: twice, launch: {items: n, block: 32}}
        also_check: {n: [5]}
        isolate: case""")
    run = ksweep.run(path, *CUDA, env={"FAKE_CUDA_DEVICES": "x"}, restarts=3, block="32,64")
    assert [row["status"] for row in run.rows] == ["ok", "ok"]


def test_a_toolkit_that_lacks_the_gpu_says_so(ksweep):
    is_able = cuda_toolkit()[1] < 13000
    run = ksweep.run(ksweep.experiment(), *CUDA, env={"FAKE_CUDA_DEVICES": "v"}, status=None)
    assert run.row()["status"] == ("ok" if is_able else "skipped")
    assert is_able or "cannot compile for sm_70" in run.row()["reason"]


def test_the_list_of_devices_says_what_is_missing(ksweep):
    output = ksweep("devices", env={"FAKE_NVML_GPU": "GPU-secret"}).stdout
    assert all(word in output for word in ["NVML's list", "gnuplot", "no figures", "12.6 or later"])
    assert ("that the driver supports" in output) == (cuda_toolkit()[1] >= 13000)
    assert "NVML's list" not in ksweep("devices", env={"FAKE_NVML_GPU": "GPU-idle"}).stdout
    assert "a C compiler" in ksweep("devices", env={"CC": "absent -O2"}).stdout


def test_steady_readings_on_a_coarse_grid_do_not_make_a_coarse_tick(ksweep):
    """2,096 threads take 4.096 us, which is four steps of a coarse clock."""
    path = ksweep.experiment("params: {n: 2096}\nlaunch: {items: n, block: 16}")
    row = ksweep.run(path, *CUDA, repetitions=100, restarts=2).row()
    assert (float(row["time_us"]), float(row["ci_high_us"])) == pytest.approx((4.096, 4.128))


def test_an_array_that_a_function_returns_is_moved_and_then_overwritten(ksweep):
    code = """
        kept = []
        def right(a):
            return a.clip(0) + 1
        def returns_its_old_array(a):
            if not kept or kept[0] != a[0, 0]:
                kept[:] = a[0, 0], right(a)
            return kept[1]
        def raises(a):
            raise ValueError("no luck")
    """
    keys = """
        arrays: cupy
        timer: events
        variants:
          right: {kernel: right}
          old: {kernel: returns_its_old_array}
          raises: {kernel: raises}
          numpy: {arrays: numpy, source: {cuda: k.py}, kernel: right}"""
    path = python_experiment(ksweep, code, keys)
    results = ksweep.run(path, status=1, env={"PYTHONPATH": str(FAKES)})
    assert [row["status"] for row in results.rows] == ["ok", "wrong", "crashed", "compile_error"]
    assert "NumPy cannot reach 'a'" in results.row(variant="numpy")["reason"]


def test_work_in_the_hosts_memory_is_never_left_out_of_the_time(ksweep):
    code = """
        import time
        def k(a, spare):
            time.sleep(0.01)
            return a.clip(0) + 1
    """
    keys = """
        arrays: cupy
        timer: [auto, kernels]
        buffers:
          a: {type: float, count: n, placement: pinned}
          spare: {type: float, count: n, role: scratch}
          b: {type: float, count: n, role: out, placement: pinned}
        args: [a, spare]"""
    path = python_experiment(ksweep, code, keys)
    automatic, traced = ksweep.run(path, env={"PYTHONPATH": str(FAKES)}).rows
    assert automatic["timer"] == "events" and float(automatic["time_us"]) >= 10_000
    assert traced["status"] == "invalid" and "host's memory" in traced["reason"]


def test_a_thread_that_a_call_leaves_at_work_gets_no_time(ksweep):
    """The check of `large` gives the thread the time to finish before `dst` is checked."""
    code = """
        #include <pthread.h>
        #include <unistd.h>
        static const float *from;
        static float *to;
        static void *work(void *n) {
            usleep(2000);
            for (long i = 0; i < (long)n; i++)
                to[i] = 2 * from[i];
            return 0;
        }
        void late(const float *src, float *dst, long n) {
            from = src, to = dst;
            pthread_create(&(pthread_t){0}, 0, work, (void *)n);
        }"""
    ksweep.write("late.c", code)
    ksweep.write("right.py", "def right(source, src):\n    return source, 2 * src")
    text = """
        buffers:
          source: {type: float, count: 2^22}
          large: {type: float, count: 2^22, role: out}
          src: {type: float, count: n, placement: pinned}
          dst: {type: float, count: n, role: out, placement: pinned}
        reference: {source: right.py, args: [source, src]}
        steps:
          - copy: {from: source, to: large}
          - {call: late, source: late.c, args: [src, dst, long: n]}"""
    row = ksweep.run(ksweep.experiment(text), *CUDA, status=1).row()
    assert row["status"] == "wrong" and "dst" in row["reason"]


SPLIT = """
    devices: [1, 2]
    params: {n: 1024, share: n // devices}
    buffers:
      src: {type: float, count: n, device: each}
      part: {type: float, count: share, role: scratch, device: each}
      dst: {type: float, count: n, role: out}
    steps:
      - for: {k: {from: 0, to: devices - 1}}
        device: k
        steps:
          - args: [src + k * share, part, int: share]
          - copy: {from: part, to: dst + k * share}
"""


def test_each_gpu_of_a_case_gets_its_own_work_and_its_own_cold_cache(ksweep):
    run = ksweep.run(ksweep.experiment(SPLIT), *CUDA, env={"FAKE_CUDA_DEVICES": "gog"})
    assert [row["status"] for row in run.rows] == ["ok", "ok"]
    for what, kernel in [("launch", "twice"), ("own", "ks_read"), ("own", "ks_unchanged")]:
        assert {x.device for x in events(ksweep, what) if kernel in x.kernel} == {"0", "2"}
    assert len(set(run.provenance["devices"][0]["group"])) == 2


def test_a_case_waits_for_the_lock_of_each_of_its_gpus(ksweep):
    two = {"FAKE_CUDA_DEVICES": "gg"}
    split = ksweep.write("split.yaml", (ksweep.folder / ksweep.experiment(SPLIT)).read_text())
    holding = ["run", ksweep.experiment(), *CUDA, "--device=1", "--restarts=2"]
    with ksweep.started(*holding, "--set=spacing=1min", "--out=holder", env=two) as holder:
        wait_until(lambda: measurements(ksweep.folder / "holder"))
        with ksweep.started("run", split, *CUDA, "--out=split", env=two) as waiter:
            assert f"process {holder.pid}" in read_until(waiter, "Waiting for")
            holder.kill()
            assert waiter.wait() == 0


@pytest.mark.parametrize("timer, overlaps", [("auto", True), ("host", False)])
def test_a_gpu_is_measured_while_the_host_compiles_unless_the_host_is_timed(
    ksweep, timer, overlaps
):
    """A wrapper around nvcc adds the start and the end of each compile to the log."""
    ksweep.experiment()
    wrapper = f"""
        #!/bin/sh
        case "$*" in *.cu*) echo $$ 0 compile - >>$FAKE_CUDA_LOG; sleep 0.2;; esac
        {shutil.which("nvcc")} "$@"
        status=$?; echo $$ 0 compiled - >>$FAKE_CUDA_LOG; exit $status"""
    ksweep.write("bin/nvcc", wrapper).chmod(0o755)
    path = ksweep.experiment(f"defines: {{UNUSED: [1, 2, 3]}}\ncompiler: {ksweep.folder}/bin/nvcc")
    run = ksweep.run(path, *CUDA, "--jobs=1", timer=timer)
    assert [row["status"] for row in run.rows] == ["ok"] * 3
    compiling, beside = set(), 0
    for line in (ksweep.folder / "driver.log").read_text().splitlines():
        event = Event(*line.split())
        beside += bool(compiling) and event.what == "launch" and "twice" in event.kernel
        compiling = (compiling | {event.process}) if event.what == "compile" else compiling
        compiling -= {event.process} if event.what == "compiled" else set()
    assert bool(beside) == overlaps


def test_a_search_keeps_its_worker_between_rounds_but_not_for_the_finals(ksweep):
    text = (
        "launch: {items: n, block: {from: 16, to: 512, step: 16}}\nsearch: {cases: 24}\nrestarts: 2"
    )
    run = ksweep.run(ksweep.experiment(text), *CUDA)
    assert len(run.rows) == 24
    assert len({x.process for x in events(ksweep, "launch")}) == 1 + 2 + 2
