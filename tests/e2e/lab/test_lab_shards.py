"""`--shard`, `merge`, and the script that `submit` prints."""

import re
import shutil
import subprocess

import pytest
from driver import Results
from lab import CPU, OPENCL, cut_short, edit_device, edit_journal, measurements

SWEEP = "params: {n: {from: 1, to: 16}}\nrestarts: 2\nrepetitions: 2\n"
CLAIM = """
    source: spy.c
    kernel: takes
    params: {n: 8, us: [100, 110, 120, 130, 1000, 1100, 1200, 1300]}
    args: [src, dst, int: n, double: us]
    restarts: 6
    repetitions: 3
    claims:
      - holds: best(us >= 1000).time_us > 3 * best(us < 1000).time_us
"""


def shards(ksweep, text=SWEEP, count=3, flags=CPU):
    path = ksweep.experiment(text)
    return [ksweep.run(path, *flags, "--shard", f"{i + 1}/{count}").folder for i in range(count)]


def merged(ksweep, *folders, status=0):
    ksweep.runs += 1
    out = ksweep.folder / f"merged{ksweep.runs}"
    return Results(out, ksweep("merge", *folders, "--out", out, status=status))


def measured(folder):
    return {each["case"] for each in measurements(folder)}


def set_times(folder, time_of):
    edit_journal(folder, lambda record: record.update(times_us=[time_of(record["case"])] * 2))


def verdict(results):
    return re.search(r"^- \*\*(.*?)\*\*", (results.folder / "report.md").read_text(), re.M)[1]


@pytest.mark.sanitized
def test_shards_cover_every_case_once_beside_a_few_common_ones(ksweep):
    folders = shards(ksweep)
    cases = [measured(folder) for folder in folders]
    common = set.intersection(*cases)
    assert len(common) == 3 and sum(len(each - common) for each in cases) == 13
    results = merged(ksweep, *reversed(folders))
    planned = ksweep.table("plan", "test.yaml", *CPU, "--csv")
    assert [row["case"] for row in results.rows] == [row["case"] for row in planned]
    assert {(row["status"], row["samples"]) for row in results.rows} == {("ok", "4")}
    for folder in folders:
        shutil.rmtree(folder)
    ksweep("report", results.folder)


def test_missing_and_unfinished_shards_stay_pending_until_resumed(ksweep):
    first, second, third = shards(ksweep)
    cut_short(third, 1)
    results = merged(ksweep, first, third)
    pending = {row["case"] for row in results.where(status="pending")}
    assert pending >= measured(second) - measured(first) != set()
    assert "missing from 3 shards: 2" in results.process.stderr
    assert "shard 3 is unfinished" in results.process.stderr
    ksweep("resume", results.folder)
    assert {(row["status"], row["restarts"]) for row in results.rows} == {("ok", "2")}


def test_a_resumed_shard_keeps_to_its_cases(ksweep):
    folder = ksweep.run(ksweep.experiment(SWEEP), *CPU, "--shard=2/3").folder
    own = measured(folder)
    cut_short(folder, 1)
    ksweep("resume", folder)
    assert measured(folder) == own and len(measurements(folder)) == 2 * len(own)


@pytest.mark.sanitized
def test_merge_refuses_what_does_not_belong_together(ksweep):
    path = ksweep.experiment()
    first = ksweep.run(path, *CPU, "--shard=1/2").folder
    others = {
        "both shard 1": first,
        "--set": ksweep.run(path, *CPU, "--shard=2/2", n=5).folder,
        "number of shards": ksweep.run(path, *CPU, "--shard=2/3").folder,
        "not a shard": ksweep.run(path, *CPU).folder,
        "not a results folder": "nowhere",
    }
    with open(ksweep.folder / "twice.c", "a") as source:
        source.write("\n")
    others["inputs/twice.c"] = ksweep.run(path, *CPU, "--shard=2/2").folder
    for cause, other in others.items():
        results = merged(ksweep, first, other, status=2)
        assert cause in results.process.stderr and not results.folder.exists()
    assert "not empty" in ksweep("merge", first, "--out", first, status=2).stderr


@pytest.mark.parametrize("text", ["0/2", "3/2", "2", "1/", "a/b", "1/2x", "1/-1"])
def test_bad_shards(ksweep, text):
    assert "I/N" in ksweep("run", ksweep.experiment(), "--shard", text, status=2).stderr


@pytest.mark.sanitized
def test_claims_are_judged_afresh_and_only_as_far_as_nodes_agree(ksweep):
    folders = shards(ksweep, CLAIM)
    asked = {row["case"]: float(row["us"]) for row in Results(folders[0], None).rows}
    real = merged(ksweep, *folders)
    for slow in (False, True):
        rows = [row for row in real.rows if (int(row["us"]) >= 1000) == slow]
        pick = min(rows, key=lambda row: float(row["time_us"]))["case"]
        assert any(x["case"] == pick and x["confirmation"] == "1" for x in real.samples)

    # From here on the times are exact, in the order that was really measured.
    ranked = [row["case"] for row in sorted(real.rows, key=lambda row: float(row["time_us"]))]
    exact = {case: (1000 if asked[case] >= 1000 else 100) + i for i, case in enumerate(ranked)}
    for folder in folders:
        set_times(folder, exact.get)
    agreeing = merged(ksweep, *folders)
    assert verdict(agreeing) == "holds" and "disagree" not in agreeing.process.stderr
    assert verdict(merged(ksweep, *folders[1:])) in ("inconclusive", "not run")

    set_times(folders[1], lambda case: 3 * exact[case])
    disagreeing = merged(ksweep, *folders)
    assert "nodes disagree" in disagreeing.process.stderr
    assert all("nodes_disagree" in row["warnings"] for row in disagreeing.rows)
    assert verdict(disagreeing) == "inconclusive"


def test_a_failure_on_any_node_fails_the_case(ksweep):
    first, second = shards(ksweep, count=2)
    common = measured(first) & measured(second)
    failure = {"status": "wrong", "reason": "on this node"}
    edit_journal(second, lambda record: record.update(failure if record["case"] in common else {}))
    results = merged(ksweep, first, second, status=1)
    assert {row["case"] for row in results.where(status="wrong")} == common


def test_nodes_with_other_devices_are_kept_apart(ksweep):
    path = ksweep.experiment("params: {n: {from: 1, to: 6}}")
    folders = [
        ksweep.run(path, *OPENCL, "--device=cpu", shard, env={"POCL_DEVICES": kind}).folder
        for shard, kind in {"--shard=1/2": "pthread", "--shard=2/2": "basic"}.items()
    ]
    results = merged(ksweep, *folders)
    assert "nodes disagree" in results.process.stderr
    assert len({row["device"] for row in results.rows}) == 2
    assert len(results.where(status="ok")) == len(results.where(status="pending")) == 6
    later = next(
        row for row in results.where(status="ok") if row["device"] != results.rows[0]["device"]
    )
    assert "it was ok" in ksweep("replay", results.folder, later["case"] + "-1").stderr


def test_another_driver_is_a_warning(ksweep):
    folders = shards(ksweep, "", count=2)
    edit_device(folders[1], driver="of last year")
    assert "of last year" in merged(ksweep, *folders).process.stderr


@pytest.mark.sanitized
def test_the_printed_script_keeps_text_as_text(ksweep):
    out = ksweep.folder / "it's $(touch oops) `touch oops` @SHARDS@"
    flags = ["--shards=2", "--out", out, "--only", "n < 9 and backend == cpu", *CPU]
    options = ["--", "--comment=a b; touch oops"]
    script = ksweep("submit", ksweep.experiment(SWEEP), "--print", *flags, *options).stdout
    assert script == (out / "shards/job.sh").read_text()
    (ksweep.folder / "twice.c").write_text("edited while the job was queued")

    def job(role, task=""):
        env = ksweep.environment | {"SLURM_ARRAY_TASK_ID": str(task)}
        subprocess.run([out / "shards/job.sh", role], cwd=ksweep.folder, env=env, check=True)

    for task in (1, 2):
        job("shard", task)
        job("merge")
        assert len(Results(out, None).rows) == 8
        assert bool(Results(out, None).where(status="pending")) == (task == 1)
    assert not list(ksweep.folder.rglob("oops"))


@pytest.mark.parametrize(
    "source, where, status",
    [
        ("twice.c", "device.kind == 'cpu'", 0),
        ("twice.cl", "device.kind == 'cpu'", 0),
        ("twice.cl", "device.kind == 'gpu'", 0),
        ("twice.cl", "device.compute_units == 7", 0),
        ("twice.c", "device.kind == 'gpu'", 2),
        ("twice.cl", "[device.compute_units == 7, n < 0]", 2),
    ],
)
def test_submit_keeps_what_a_nodes_device_may_run(ksweep, source, where, status):
    path = ksweep.experiment(f"source: {source}\nwhere: {where}")
    ksweep("submit", path, "--print", "--out", "out", status=status)
    assert (ksweep.folder / "out/shards/inputs" / source).exists() == (status == 0)


@pytest.mark.sanitized
def test_submit_checks_before_it_queues(ksweep):
    bad = ksweep.write("bad.yaml", "repetitons: 3\n")
    assert "repetitons" in ksweep("submit", bad, status=2).stderr
    path = ksweep.experiment()
    assert "after --" in ksweep("submit", path, path, status=2).stderr
    assert "--shard I/N" in ksweep("submit", path, status=2, env={"PATH": "/absent"}).stderr
    assert not (ksweep.folder / "results").exists()
