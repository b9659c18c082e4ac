"""Other vendors' OpenCL drivers, for which fakes/opencl.c makes PoCL stand in."""

import json

import pytest
from stand_ins import FAKES, build_library, build_nvidia_driver

OPENCL = ["--backend", "opencl"]


@pytest.fixture
def ksweep(ksweep, common_folder):
    layer = build_library(common_folder / "opencl.so", FAKES / "opencl.c")
    ksweep.environment = ksweep.environment | {"OPENCL_LAYERS": str(layer)}
    return ksweep


def device(ksweep, **env):
    ksweep.environment = ksweep.environment | env
    return next(row for row in ksweep.table("devices", "--csv") if row["backend"] == "opencl")


def test_amds_device_has_its_products_name_warp_and_last_cache(ksweep):
    found = device(ksweep, FAKE_GPU="amd", FAKE_BOARD="AMD Instinct MI250")
    assert (found["name"], found["target"][:6]) == ("AMD Instinct MI250", "gfx90a")
    assert (int(found["warp"]), int(found["cache_bytes"])) == (32, 8 << 20)


def test_two_cards_of_one_instruction_set_are_not_merged_as_one(ksweep):
    path = ksweep.experiment("params: {n: [100, 200, 300, 400]}")
    folders = [
        ksweep.run(
            path,
            *OPENCL,
            f"--device={board}",
            f"--shard={number}/2",
            env={"FAKE_GPU": "amd", "FAKE_BOARD": f"AMD Instinct {board}"},
        ).folder
        for number, board in [(1, "MI250"), (2, "MI210")]
    ]
    ksweep("merge", *folders, "--out", "merged", status=None)
    merged = (ksweep.folder / "merged/results.csv").read_text()
    assert merged.count("MI250") == merged.count("MI210") == 4


def test_a_mig_instance_is_one_device_under_both_backends(ksweep, common_folder):
    driver = str(build_nvidia_driver(common_folder / "nvidia"))
    found = device(ksweep, FAKE_GPU="nvidia", FAKE_CUDA_DEVICES="m", LD_LIBRARY_PATH=driver)
    assert found["uuid"] == ksweep.table("devices", "--csv")[0]["uuid"]
    assert found["uuid"].startswith("GPU-a0") and int(found["cache_bytes"]) == 1 << 13


@pytest.mark.parametrize(
    "log",
    [
        "error: local memory (131072) exceeds limit (65536) in function 'twice'",
        "error: <unknown>:0:0: local memory (131072) exceeds limit (65536) in function 'twice'",
    ],
)
def test_too_much_local_memory_is_invalid_on_amd(ksweep, log):
    path = ksweep.experiment("flags: [-DREFUSED]")
    row = ksweep.run(path, *OPENCL, env={"FAKE_BUILD_LOG": log}, status=3).row()
    assert row["status"] == "invalid" and "131072" in row["reason"]


def test_a_binary_is_loaded_with_its_options(ksweep):
    path = ksweep.experiment("flags: {opencl: [-DX=1, -cl-mad-enable, -cl-std=CL1.2]}")
    ksweep.run(path, *OPENCL, env={"FAKE_OPENCL_LOG": str(ksweep.folder / "log")})
    assert "-cl-mad-enable -cl-std=CL1.2" in (ksweep.folder / "log").read_text().splitlines()


def test_stamps_off_the_grid_do_not_hide_a_coarse_tick(ksweep):
    run = ksweep.run(ksweep.experiment(), *OPENCL, env={"FAKE_STAMPS": "coarse"}, repetitions=200)
    records = map(json.loads, (run.folder / "journal.jsonl").read_text().splitlines())
    assert [each["tick_us"] for each in records if "tick_us" in each] == [1.024]
