"""What limits a kernel: its resources, and its device's ceilings."""

import csv
import json
import os
import re

import pytest
from folders import Case, report_on

HUNGRY = """
    source: access.cu
    kernel: hungry
    defines: {STRIDE: 1, VALUES: 2, BLOCKS: 1}
    buffers: {in: {type: float, count: 1024}, out: {type: float, count: 32, role: out}}
    args: [in, out, int: 2]
    launch: {grid: 4 * device.compute_units, block: 256}
    reference: ~
    variants:
      warps: {buffers: &whole {out: {count: 256}}}
      blocks: {launch: {block: 32}}
      registers: {buffers: *whole, defines: {VALUES: 100}}
      shared: {buffers: *whole, launch: {shared: device.shared_bytes}}
      spilling: {buffers: *whole, defines: {VALUES: 100, BLOCKS: 4}, compiler: [nvrtc, nvcc]}
"""


def ceilings_of(run):
    records = map(json.loads, (run.folder / "journal.jsonl").read_text().splitlines())
    return [record["values"] for record in records if record["record"] == "ceilings"]


@pytest.mark.backends("cuda")
def test_occupancy_names_its_bound_and_spills_are_counted(ksweep, backend):
    run = ksweep.run(ksweep.experiment(HUNGRY), *backend.flags)
    for bound in ("warps", "blocks", "registers", "shared"):
        row = run.row(variant=bound)
        assert (row["occupancy_bound"], row["spilled_bytes"]) == (bound, "0")
        assert (row["kernel_max_block"], row["block_multiple"]) == ("256", "32")
    assert run.row(variant="warps")["occupancy"] == "1"
    assert run.row(variant="shared")["waves"] == "4"
    assert [int(row["spilled_bytes"]) > 100 for row in run.where(variant="spilling")] == [True] * 2


@pytest.mark.backends("opencl")
def test_opencl_gives_the_kernels_work_group_limits(ksweep, backend):
    row = ksweep.run(ksweep.experiment(), *backend.flags).row()
    assert int(row["kernel_max_block"]) >= 64 >= int(row["block_multiple"]) >= 1


def test_shares_are_of_ceilings_that_are_measured_once_and_kept(ksweep, backend):
    file = ksweep.experiment("""
        work: {bytes: 8 * n, flops: n}
        restarts: 2
        variants: {floats: {}, doubles: {buffers: {spare: {type: double, count: 1}}}}
    """)
    run = ksweep.run(file, *backend.flags)
    (ceilings,) = ceilings_of(run)
    ksweep("report", run.folder)
    for kind in ("float", "double"):
        row = {k: float(v) for k, v in run.row(variant=kind + "s").items() if "_s" in k and v}
        assert row["memory_share"] == pytest.approx(row["gb_per_s"] / ceilings["gb_per_s"])
        assert row["arithmetic_share"] == pytest.approx(
            row["gflop_per_s"] / ceilings[kind + "_gflop_per_s"]
        )


def test_ceilings_that_a_case_beats_are_measured_once_more(ksweep, backend):
    file = ksweep.experiment("work: {bytes: 1e15, flops: n}\nrestarts: 4")
    run = ksweep.run(file, *backend.flags)
    first, second = ceilings_of(run)
    assert 0 < first["copy_gb_per_s"] <= first["gb_per_s"]
    row, highest = run.row(), max(first["float_gflop_per_s"], second["float_gflop_per_s"])
    assert float(row["arithmetic_share"]) == pytest.approx(float(row["gflop_per_s"]) / highest)
    assert row["memory_share"] == ""


def on_tensor_cores(ksweep, backend, *types):
    """A variant for each type of the first input, after one with plain arithmetic."""
    ksweep.write("idle.cu", "__global__ void idle(float *spare) {}")
    ksweep.write("idle.cl", "kernel void idle(global float *spare) {}")
    ksweep.write("idle.c", "void idle(float *spare) {}")
    file = ksweep.write(
        "tensor.yaml",
        f"""
        source: {{cuda: idle.cu, opencl: idle.cl, cpu: idle.c}}
        buffers: {{spare: {{type: float, count: 1, role: scratch}}, a: {{type: T, count: 64}}}}
        args: [spare]
        launch: {{grid: 1, block: 1}}
        work: {{flops: 1, arithmetic: tensor}}
        restarts: 1
        variants:
          plain: {{params: {{T: half}}, work: {{arithmetic: plain}}}}
          tensor: {{params: {{T: [{", ".join(types)}]}}}}
        """,
    )
    return ksweep.run(file, *backend.flags)


@pytest.mark.backends("cuda")
def test_tensor_cores_have_a_ceiling_for_each_type(ksweep, backend):
    types = ["half", "bfloat16", "float", "double", "int8"]
    run = on_tensor_cores(ksweep, backend, *types, "int32")

    def ceiling(**settings):
        row = run.row(**settings)
        return float(row["gflop_per_s"]) / float(row["arithmetic_share"])

    plain = ceiling(variant="plain")
    rates = {name: ceiling(variant="tensor", T=name) for name in types}
    print(f"GFLOP/s: plain {plain}, {rates}")
    assert plain < rates["half"] < 32 * plain
    for name, factor in {"bfloat16": 1, "float": 0.5}.items():
        assert rates[name] == pytest.approx(factor * rates["half"], rel=0.25)
    assert rates["double"] < rates["float"] and rates["int8"] > 1.5 * rates["half"]
    assert "bfloat16 on tensor cores" in (run.folder / "report.md").read_text()
    assert run.row(T="int32")["arithmetic_share"] == ""
    assert "ceiling for int32 is unknown: they do not multiply" in run.process.stdout


@pytest.mark.backends("cpu", "opencl")
def test_without_tensor_cores_the_share_is_empty_and_a_note_says_why(ksweep, backend):
    run = on_tensor_cores(ksweep, backend, "half")
    assert run.row(variant="plain")["arithmetic_share"]
    assert run.row(variant="tensor")["arithmetic_share"] == ""
    assert "ceiling for half is unknown: the device has none" in run.process.stdout


def test_each_type_keeps_its_own_tensor_ceiling(ksweep):
    rates = {"gb_per_s": 1000, "float_gflop_per_s": 2000}
    cases = [
        Case({"T": "half"}, 100, work={"flops": 1e8, "tensor": "half"}),
        Case({"T": "int8"}, 100, work={"flops": 1e8, "tensor": "int8"}),
        Case({"T": "float"}, 100, work={"flops": 1e8}),
    ]
    cases[0].ceilings = rates | {"tensor_gflop_per_s": 10000}
    cases[1].ceilings = rates | {"tensor_gflop_per_s": 20000}
    report = report_on(ksweep, cases)
    rows = csv.DictReader(report.text("results.csv").splitlines())
    assert [row["arithmetic_share"] for row in rows] == ["0.1", "0.05", "0.5"]
    assert "int8 on tensor cores" in report.output


@pytest.mark.parametrize(
    ("work", "words"),
    [("{flops: n, arithmetic: fast}", "plain"), ("{arithmetic: tensor}", "needs 'flops'")],
)
def test_arithmetic_that_cannot_apply_is_refused(ksweep, work, words):
    assert words in ksweep("plan", ksweep.experiment(f"work: {work}"), status=2).stderr


@pytest.mark.parametrize(("kind", "work"), [("memory", "bytes"), ("arithmetic", "flops")])
def test_no_share_is_printed_above_the_whole(ksweep, kind, work):
    ceilings = {"gb_per_s": 1000, "float_gflop_per_s": 1000}
    cases = [
        Case({"block": rate}, 1e5 / rate, work={work: 1e8}, ceilings=ceilings)
        for rate in (500, 1050, 1190)
    ]
    experiment = f"""
        plots: [{{kind: line, name: shares, x: block, y: {kind}_share}}]
        claims: [{{says: It is fast, holds: {kind}_share > 0.4}}]
    """
    report = report_on(ksweep, cases, experiment)
    rows = csv.DictReader(report.text("results.csv").splitlines())
    assert [row[f"{kind}_share"] for row in rows] == ["0.5", "1", ""]
    (points,) = report.points(next(name for name in report.figures if "shares" in name))
    assert [point["value"] for point in points[:2]] == ["0.5", "1"]
    assert f"which is above the {kind} ceiling" in report.said("bound")[0]
    for text in (report.output, report.text("report.md"), str(points)):
        assert not re.search(r"1(05|19)%|1\.(05|19)\b(?!x)", text)
    assert report.verdict == "holds"


@pytest.mark.backends("cpu")
def test_without_ceilings_the_shares_are_empty_and_the_times_stand(ksweep, backend):
    picky = ksweep.write("cc", '#!/bin/sh\ncase "$*" in *-fopenmp*) exit 1;; esac\nexec cc "$@"\n')
    picky.chmod(0o755)
    file = ksweep.experiment("work: {bytes: 8 * n}")
    run = ksweep.run(file, *backend.flags, env={"CC": str(picky)})
    assert (run.row()["status"], run.row()["memory_share"]) == ("ok", "")
    assert "the ceilings are unknown" in run.process.stdout
    assert not ceilings_of(ksweep.run(ksweep.experiment(), *backend.flags))


@pytest.mark.backends("cpu")
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_the_threads_that_measured_the_ceilings_leave_a_kernel_its_cores(ksweep, backend):
    file = ksweep.experiment("source: lonely.c\nwork: {bytes: 8 * n}\nlaunch: {threads: 2}")
    run = ksweep.run(file, *backend.flags)
    assert run.row()["status"] == "ok" and run.row()["memory_share"]


@pytest.mark.backends("opencl")
def test_ceilings_from_a_busy_device_say_so(ksweep, backend):
    """With more of PoCL's threads than cores, some wait in every launch."""
    threads = str(4 * os.cpu_count())
    env = {"POCL_MAX_PTHREAD_COUNT": threads, "POCL_CPU_MAX_CU_COUNT": threads}
    run = ksweep.run(ksweep.experiment("work: {bytes: 8 * n}"), *backend.flags, env=env)
    if not run.row()["device"].startswith(("pthread-", "cpu-")):
        pytest.skip("needs PoCL")
    assert "On opencl, the ceilings may be too low" in run.process.stdout
    assert run.row()["memory_share"]
