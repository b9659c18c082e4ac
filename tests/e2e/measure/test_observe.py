"""`observe`: counters and energy."""

import os

import pytest
from driver import Results

FAULTING = """
    source: faulting.c
    params: {pages: [10, 100]}
    buffers: {out: {type: float, count: 1, role: out}}
    args: [out, int: pages]
    launch: {threads: [1, 2]}
    reference: ~
    observe: [page_faults, instructions]
"""

STRIDED = """
    source: access.cu
    kernel: strided
    defines: {STRIDE: [1, 32], VALUES: 1, BLOCKS: 1}
    buffers: {in: {type: float, count: 1024}, out: {type: float, count: 1024, role: scratch}}
    args: [in, out]
    launch: {grid: 1, block: 32}
    reference: ~
    variants: {once: {}, thrice: {steps: [{for: {k: [1, 2, 3]}, steps: [{kernel: strided}]}]}}
    observe: [load_coalescing, store_coalescing, bank_conflicts, dram_read_bytes,
              achieved_occupancy, l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,
              no__such_metric.sum]
"""


def skip_without(run: Results, counter: str):
    if "may not read" in run.process.stdout or not any(row[counter] for row in run.rows):
        assert "may not read" in run.process.stdout or "offers no" in run.process.stdout
        pytest.skip(f"{counter} cannot be read here")


@pytest.mark.backends("cpu")
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_the_hosts_counters_cover_every_thread_and_nothing_but_the_launch(ksweep, backend):
    run = ksweep.run(ksweep.experiment(FAULTING), *backend.flags)
    skip_without(run, "page_faults")
    for row in run.rows:
        # OpenMP's runtime may take a page of its own.
        assert int(row["page_faults"]) - int(row["pages"]) * int(row["threads"]) in (0, 1)
    assert len(run.samples) == 5 * len(run.rows)


@pytest.mark.backends("cpu")
def test_the_processors_own_counters_grow_with_the_work(ksweep, backend):
    run = ksweep.run(ksweep.experiment("observe: instructions"), *backend.flags, n="1e4,1e6")
    skip_without(run, "instructions")
    assert float(run.row(n=1000000)["instructions"]) > 10 * float(run.row(n=10000)["instructions"])


def test_what_cannot_be_observed_is_empty_with_one_note(ksweep, backend):
    missing = "branch_misses" if backend.kind == "gpu" else "bank_conflicts"
    run = ksweep.run(ksweep.experiment(f"observe: {missing}"), *backend.flags, n="100,200")
    assert [(row["status"], row[missing]) for row in run.rows] == [("ok", "")] * 2
    assert run.process.stdout.count(f"Empty on {backend.name}: {missing}") == 1
    assert f"Empty on {backend.name}" in (run.folder / "report.html").read_text()


@pytest.mark.backends("cpu")
def test_resume_takes_the_readings_that_are_missing(ksweep, backend):
    run = ksweep.run(ksweep.experiment(FAULTING), *backend.flags, threads=1)
    skip_without(run, "page_faults")
    journal = run.folder / "journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    assert "observation" in lines[-1]
    journal.write_text("".join(lines[:-1]))
    ksweep("resume", run.folder)
    assert [int(row["page_faults"]) >= int(row["pages"]) for row in run.rows] == [True, True]
    assert len(journal.read_text().splitlines()) == len(lines)


@pytest.mark.backends("cuda")
@pytest.mark.alone
def test_a_gpus_counters_show_a_stride_and_add_up_over_steps(ksweep, backend):
    run = ksweep.run(ksweep.experiment(STRIDED), *backend.flags)
    skip_without(run, "bank_conflicts")
    sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"
    dense, sparse = (run.row(variant="once", STRIDE=stride) for stride in (1, 32))
    for share in ("load_coalescing", "store_coalescing"):
        assert (dense[share], sparse[share]) == ("1", "0.125")
    assert (dense["bank_conflicts"], sparse["bank_conflicts"]) == ("0", "62")
    assert (dense[sectors], sparse[sectors]) == ("4", "32")
    assert run.row(variant="thrice", STRIDE=32)[sectors] == "96"
    assert 0 < float(dense["achieved_occupancy"]) < 0.05
    assert not dense["no__such_metric.sum"]
    assert "no__such_metric.sum (this GPU has no such metric" in run.process.stdout


@pytest.mark.alone
def test_energy_is_power_over_the_time_of_a_launch(ksweep, backend):
    file = ksweep.experiment("observe: [energy, power]\ncache: warm")
    run = ksweep.run(file, *backend.flags, n=2**26 if backend.kind == "gpu" else 100)
    row = run.row()
    if backend.kind != "gpu":
        assert not row["energy"] and "energy, power (needs an NVIDIA GPU" in run.process.stdout
        return
    watts = float(row["power"])
    assert 10 < watts < 2000
    assert float(row["energy"]) == pytest.approx(watts * float(row["time_us"]) / 1e6, rel=0.3)
