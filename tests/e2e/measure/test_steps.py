"""What is stored about steps, and what their times hold.

What steps compute is tested by cases/steps.yaml, copies.yaml, calls.yaml and symbols.yaml.
"""

import pytest
from driver import parse_csv

AFFINE = """
source: {cuda: steps.c, opencl: steps.c, cpu: steps.c}
kernel: affine
launch: {grid: 1, block: 1}
x-delayed: &delayed {args: [src, dst, int: n, float: 2, float: 0, long: delay]}
"""
NAP_US = 5000


def steps_of(results, **cells):
    steps = parse_csv((results.folder / "steps.csv").read_text(encoding="utf-8"))
    return [step for step in steps if step["case"] == results.row(**cells)["case"]]


def timers_of(backend):
    return "auto,host" if backend.name == "cpu" else "auto,events,host"


@pytest.mark.sanitized
def test_each_step_of_a_right_case_has_a_row(ksweep, backend):
    path = ksweep.experiment(f"""{AFFINE}
params: {{n: 1000, delay: 0}}
variants:
  single: *delayed
  wrong:
    steps: [copy: {{from: src, to: dst}}]
  several:
    steps:
      - copy: {{from: src, to: dst}}
      - {{call: sleeps, source: calls.c, args: [long: 1], name: "nap, of $n"}}
      - {{for: {{k: {{from: 1, to: 0}}}}, steps: [{{<<: *delayed, name: never}}]}}
      - {{for: {{k: {{from: 1, to: 3}}}}, steps: [*delayed]}}
""")
    results = ksweep.run(path, *backend.flags, status=1, restarts=2)
    steps = steps_of(results, variant="several")
    assert [(step["step"], step["name"], step["kind"], step["count"]) for step in steps] == [
        ("1", "src to dst", "copy", "1"),
        ("2", "nap, of 1000", "call", "1"),
        ("3", "affine", "kernel", "3"),
    ]
    for step in steps:
        assert float(step["ci_low_us"]) <= float(step["time_us"]) <= float(step["ci_high_us"])
        assert float(step["time_us"]) > 0
    assert steps_of(results, variant="single") == steps_of(results, variant="wrong") == []

    written = (results.folder / "steps.csv").read_bytes()
    (results.folder / "steps.csv").unlink()
    ksweep("report", results.folder, status=1, env={"PATH": "/nonexistent"})
    assert (results.folder / "steps.csv").read_bytes() == written
    assert (results.folder / "figures/breakdown.gp").exists()


# Noise only adds time, so most of these bounds are from below.
@pytest.mark.alone
def test_every_timer_sees_every_step(ksweep, backend):
    path = ksweep.experiment(f"""{AFFINE}
params: {{n: 1000, delay: 1e6}}
repetitions: 2
plots: []
x-nap: &nap {{call: sleeps, source: calls.c, args: [long: {NAP_US}]}}
x-quick: &quick {{<<: *delayed, params: {{delay: 0}}}}
variants:
  once: {{steps: [*delayed]}}
  four_times: {{steps: [{{for: {{k: [1, 2, 3, 4]}}, steps: [*delayed]}}]}}
  on_a_stream: {{steps: [*quick, {{<<: *delayed, stream: 5}}]}}
  call_first: {{steps: [*nap, *quick]}}
  call_between: {{steps: [*quick, *nap, *quick]}}
  call_last: {{steps: [*quick, *nap]}}
""")
    # On a shared CPU one restart can run at half speed throughout, so there are several.
    restarts = 6 if backend.kind == "cpu" else 1
    results = ksweep.run(
        path, *backend.flags, timer=timers_of(backend), cache="warm", restarts=restarts
    )
    once = min(float(row["min_us"]) for row in results.where(variant="once"))
    assert once > 1e6 / 7e3  # a step a cycle, at 7 GHz
    least = {"once": once, "four_times": 2.5 * once, "on_a_stream": 0.6 * once}
    for row in results.rows:
        bound = least.get(row["variant"], NAP_US)
        assert float(row["min_us"]) >= bound, row
        slowest = max(steps_of(results, case=row["case"]), key=lambda step: float(step["time_us"]))
        assert float(slowest["time_us"]) >= 0.6 * bound, slowest


@pytest.mark.alone
@pytest.mark.backends("cuda")
def test_streams_run_side_by_side(ksweep, backend):
    path = ksweep.experiment(f"""{AFFINE}
params: {{n: 1000, delay: 2e6, streams: [1, 4]}}
plots: []
steps: [{{for: {{k: [0, 1, 2, 3]}}, stream: k % streams, steps: [*delayed]}}]
""")
    results = ksweep.run(path, *backend.flags, timer=timers_of(backend))
    one, four = ([float(row["min_us"]) for row in results.where(streams=n)] for n in (1, 4))
    assert 2 * max(four) < min(one) and min(four) > min(one) / 5


@pytest.mark.backends("cuda")
def test_host_code_is_timed_in_full_however_it_waits(ksweep, backend, cases):
    results = ksweep.run(cases / "host-code.yaml", *backend.flags, timer=timers_of(backend))
    for row in results.rows:
        call = steps_of(results, case=row["case"])[0]
        assert min(float(row["min_us"]), float(call["time_us"])) > 0.95 * int(row["delay_us"]), row


@pytest.mark.backends("cuda")
def test_the_timer_of_kernels_sees_all_device_work_and_no_host_work(ksweep, backend, cases):
    results = ksweep.run(cases / "host-code.yaml", *backend.flags, timer="kernels")
    for row in results.where(variant="with_stream"):
        sleeps_on_the_host = row["manner"] == "5"
        assert (float(row["min_us"]) < 0.95 * int(row["delay_us"])) == sleeps_on_the_host, row


def test_a_library_keeps_its_statics(ksweep, backend):
    path = ksweep.experiment(f"""{AFFINE}
params: {{n: 1000, delay: 0}}
plots: []
steps: [{{call: keeps_a_handle, source: calls.c, args: [long: 300000]}}, *delayed]
""")
    samples = ksweep.run(path, *backend.flags).samples
    assert max(float(sample["time_us"]) for sample in samples) < 300000


def test_a_step_that_never_ends(ksweep, backend):
    path = ksweep.experiment(f"""{AFFINE}
params:
  n: 1000
  waits: [{{delay: 0, nap: 1}}, {{delay: 0, nap: 3600e6}}, {{delay: 1e15, nap: 1}}]
plots: []
timeout: 0.3s
steps: [*delayed, *delayed, {{call: sleeps, source: calls.c, args: [long: nap]}}]
""")
    rows = ksweep.run(path, *backend.flags, status=1).rows
    assert [row["status"] for row in rows] == ["ok", "timeout", "timeout"]
