"""An OpenCL driver's profiling stamps are used only if they are true."""

import pytest
from stand_ins import FAKES, build_library

STEPS = 2_000_000
WORKS = f"""
    source: {{opencl: timing.c}}
    kernel: works
    buffers: {{dst: {{type: uint, count: 1, role: out}}}}
    args: [dst, long: {STEPS}]
    launch: {{grid: 1, block: 1}}
    reference: ~
    repetitions: 2
"""


@pytest.fixture(scope="module")
def layer(common_folder):
    return str(build_library(common_folder / "opencl.so", FAKES / "opencl.c"))


@pytest.mark.parametrize(
    "stamps, timer",
    [(stamps, "host") for stamps in ("constant", "instant", "microseconds", "backwards", "absent")]
    + [("offset", "events"), ("late", "events")],
)
def test_the_hosts_clock_replaces_false_stamps(ksweep, layer, stamps, timer):
    env = {"OPENCL_LAYERS": layer, "FAKE_STAMPS": stamps}
    flags = ["--backend", "opencl", "--device", "cpu"]
    row = ksweep.run(ksweep.experiment(WORKS), *flags, env=env).row()
    assert row["timer"] == timer
    assert float(row["min_us"]) > STEPS / 7e3  # a step a cycle, at 7 GHz


@pytest.mark.backends("opencl")
def test_true_stamps_are_used_in_every_restart(ksweep, backend):
    row = ksweep.run(ksweep.experiment(WORKS), *backend.flags, restarts=4).row()
    assert (row["timer"], row["restarts"]) == ("events", "4")
