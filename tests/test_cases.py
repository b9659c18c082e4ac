"""Runs each file under cases/ on each backend. expectations.py says how they state outcomes."""

import pytest
from driver import CASES
from expectations import Case

TIMED = {"ok", "unverified"}
FAILED = {"compile_error", "wrong", "crashed", "timeout"}
TIME_COLUMNS = ["time_us", "ci_low_us", "ci_high_us", "min_us", "samples", "best", "gb_per_s"]
SANITIZED = {"arguments", "types", "helpers", "wrong-values"}


def case_parameter(path):
    marks = [pytest.mark.sanitized] if path.stem in SANITIZED else []
    return pytest.param(Case(path), id=path.stem, marks=marks)


def check_only_right_kernels_have_times(results):
    sampled = {sample["case"] for sample in results.samples}
    for row in results.rows:
        assert (row["case"] in sampled) == (row["status"] in TIMED), row
        if row["status"] in TIMED:
            assert 0 < float(row["min_us"]) <= float(row["time_us"]), row
            assert not {"flat_time", "above_peak"} & set(row["warnings"].split()), row
        else:
            assert row["reason"] and not any(row[column] for column in TIME_COLUMNS), row
        if row["status"] in FAILED:
            assert (results.folder / "logs" / f"{row['case']}.log").exists(), row


@pytest.mark.parametrize("case", [case_parameter(path) for path in sorted(CASES.glob("*.yaml"))])
def test_case(ksweep, backend, cases, case):
    results = ksweep.run(cases / f"{case.name}.yaml", *backend.flags, status=None)
    rows = [row | {"kind": backend.kind} for row in results.rows]
    surprises = [surprise for surprise in map(case.surprise, rows) if surprise]
    if surprises:
        pytest.fail(f"{len(surprises)} of {len(rows)}:\n" + "\n".join(surprises[:30]), False)

    statuses = {row["status"] for row in rows}
    assert statuses & TIMED
    assert results.process.returncode == (1 if statuses & FAILED else 0)
    assert "chatter" not in results.process.stdout
    check_only_right_kernels_have_times(results)
