"""Results folders of each release open, whole. They are as ksweep wrote them, less the
figures, HTML, table.tex and the GPU's UUID, and are never edited or written anew."""

import json
import re
import shutil

import pytest
from driver import ROOT, parse_csv

KEPT = sorted(path.parent for path in (ROOT / "tests/kept").glob("*/*/run.json"))
TABLES = ["results.csv", "samples.csv", "steps.csv", "times.csv", "speedup.csv"]
CLAIMS_THAT_HOLD = {"sweep": 3, "encodings": 3, "checks": 1}
EXIT_STATUS = {"languages": 1}


@pytest.fixture(params=KEPT, ids=lambda path: f"{path.parent.name}-{path.name}")
def kept(request):
    return request.param


@pytest.fixture
def copy(kept, tmp_path):
    return shutil.copytree(kept, tmp_path / "copy", ignore=shutil.ignore_patterns(*TABLES))


def rows_of(path):
    return parse_csv(path.read_text(encoding="utf-8"))


@pytest.mark.sanitized
def test_report_gives_every_cell_again(ksweep, kept, copy):
    summary = ksweep("report", copy, status=EXIT_STATUS.get(kept.name, 0)).stdout
    for table in (path for path in kept.rglob("*.csv") if path.name in TABLES):
        written = copy / table.relative_to(kept)
        for old, new in zip(rows_of(table), rows_of(written), strict=True):
            assert old.items() <= new.items()
    assert summary.count("holds  ") == CLAIMS_THAT_HOLD.get(kept.name, 0)
    assert (copy / "journal.jsonl").read_bytes() == (kept / "journal.jsonl").read_bytes()
    assert (copy / "report.html").exists() and list((copy / "figures").iterdir())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_inputs_in_an_encoding_that_is_no_longer_read(ksweep, kept, copy, encoding):
    """Sources are not needed. An experiment without a mark leaves the claims unjudged."""
    for path in (copy / "inputs").rglob("*"):
        if path.suffix in (".yaml", ".c", ".cl", ".cu", ".h"):
            path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))
    has_mark = encoding == "utf-16"
    process = ksweep("report", copy, status=EXIT_STATUS.get(kept.name, 0) if has_mark else 2)
    assert ("save the file as UTF-8" in process.stderr) != has_mark
    assert ("this report is incomplete" in (copy / "report.md").read_text()) != has_mark
    times = [[row["time_us"] for row in rows_of(each / "results.csv")] for each in (kept, copy)]
    assert times[0] == times[1]
    assert ksweep.table("compare", kept, copy, "--csv")


def test_compare_pairs_every_timed_case(ksweep, kept, copy):
    timed = [row["case"] for row in rows_of(kept / "results.csv") if row["time_us"]]
    pairs = ksweep.table("compare", kept, copy, "--csv")
    assert {row["case"] for row in pairs if row["verdict"] in ("same", "inconclusive")} == set(
        timed
    )


def test_its_cases_keep_their_hashes_and_can_be_replayed(ksweep, kept):
    rows = rows_of(kept / "results.csv")
    (experiment,) = (kept / "inputs").glob("*.yaml")
    if kept.name != "encodings":  # whose tables a new run refuses
        planned = ksweep.table("plan", experiment, "--csv", "--set", "search=none")
        assert {row["case"] for row in rows} <= {row["case"] for row in planned}
    row = next(row for row in rows if (row["backend"], row["status"]) == ("cpu", "ok"))
    assert "Every check passed" in ksweep("replay", kept, row["case"]).stdout


def test_a_suite_gets_its_index_and_a_search_its_winner(ksweep, tmp_path):
    copy = shutil.copytree(ROOT / "tests/kept/v1.1", tmp_path / "copy")
    ksweep("report", copy, status=1)
    index = (copy / "index.html").read_text()
    assert all(f"{name}/report.html" in index for name in ("checks", "devices", "languages"))
    assert ksweep("best", copy / "model", "--format", "flags").stdout.split() == ["-DSTEP=1"]


def test_tables_that_are_not_utf8_cost_no_more_than_their_own_verdicts(ksweep, tmp_path):
    """Only the UTF-16 table needs decoding, and it is judged again once it is saved as UTF-8."""
    copy = shutil.copytree(ROOT / "tests/kept/v1/encodings", tmp_path / "copy")
    summary = ksweep("report", copy).stdout
    assert summary.count("holds  ") == 3 and "incomplete" not in summary
    assert re.search(r"not run .*utf-16.csv is not UTF-8 text; save the file as UTF-8", summary)
    assert (copy / "report.md").read_text(encoding="utf-8").count("| 1000 | 500 ns |") == 2
    table = copy / "inputs/utf-16.csv"
    table.write_text(table.read_text(encoding="utf-16"), encoding="utf-8")
    assert ksweep("report", copy).stdout.count("holds  ") == 4


def test_a_run_resumes_with_a_table_that_is_not_utf8(ksweep):
    """A folder resumes only on its own device, so this one is made here. Its table then gets the
    encoding that release 1.0.0 allowed, and run.json the hash of that."""
    kept = ROOT / "tests/kept/v1/encodings"
    inputs = shutil.copytree(kept / "inputs", ksweep.folder / "inputs")
    for table in inputs.glob("*.csv"):
        table.write_text("n,time_us\n1000,1\n1000000,1000\n")
    results = ksweep.run(inputs / "encodings.yaml", spacing=0)
    provenance = results.provenance
    hashes = json.loads((kept / "run.json").read_text())["sources"]
    for table in (kept / "inputs").glob("*.csv"):
        shutil.copy(table, results.folder / "inputs")
        provenance["sources"][f"inputs/{table.name}"] = hashes[f"inputs/{table.name}"]
    (results.folder / "run.json").write_text(json.dumps(provenance))
    summary = ksweep("resume", results.folder).stdout
    assert re.search(r"not run .*utf-16.csv is not UTF-8 text", summary)
    assert summary.count("not run") == 1 and "incomplete" not in summary


def test_a_stored_run_may_have_a_key_without_effect(ksweep):
    """Release 1.0.0 took such keys, and a new run refuses them."""
    path, setting = ksweep.experiment("source: twice.c"), "compiler=nvcc"
    assert "no effect" in ksweep("run", path, "--set", setting, status=2).stderr
    results = ksweep.run(path)
    provenance = results.provenance
    provenance["experiment"]["settings"].append(setting)
    (results.folder / "run.json").write_text(json.dumps(provenance))
    assert "1 ok" in ksweep("resume", results.folder).stdout
    assert "Every check passed" in ksweep("replay", results.folder, results.row()["case"]).stdout
    assert results.row()["case"] in ksweep("best", results.folder, "--format", "json").stdout
