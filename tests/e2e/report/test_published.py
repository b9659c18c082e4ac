"""Published tables: how they are read, matched and judged."""

import pytest
from folders import Case, report_on

pytestmark = pytest.mark.sanitized

TIMES = {("naive", 1024): 1234.5, ("tiled", 1024): 250.25, ("tiled", 2048): 500.0}
CASES = [Case({"variant": v, "n": n}, time, 0.001) for (v, n), time in TIMES.items()]
PLAIN = "variant,n,time_us\nnaive,1024,1234.5\ntiled,1024,250.25\ntiled,2048,500\n"
GERMAN = "variant;n;time_us\nnaive;1.024;1.234,5\ntiled;1.024;250,25\ntiled;2.048;500\n"


def beside(ksweep, table, keys="match: absolute, within: 1%", cases=CASES, **more):
    experiment = f"published:\n- {{table: t.csv, source: A paper, device: Old card, {keys}}}"
    return report_on(ksweep, cases, experiment, files={"t.csv": table}, **more)


FORMS = {
    "plain": PLAIN,
    "semicolons and decimal commas": GERMAN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "carriage returns": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "a unit in the heading": PLAIN.replace("time_us", "Time (µs)"),
    "title": 'Table 2: times, "as measured"\n\n' + PLAIN,
    "blank rows": PLAIN.replace("\n", "\n,,\n\n"),
    "capitals": PLAIN.upper(),
    "spaces and an empty column": "," + PLAIN.replace(",", " , ").replace("\n", ",\n,"),
    "quoted thousands": PLAIN.replace("1234.5", '"1,234.5"').replace("2048", '"2,048"'),
    "notes": PLAIN.replace("\n", ',"1,5",\n').replace('"1,5",', "Notes,x-other", 1),
    "no-break spaces": GERMAN.replace(".", "\u00a0"),
    "stray quotes": PLAIN.replace("\n", ',"a\n').replace('"a', "notes", 1),
    "empty tick boxes": PLAIN.replace("\n", ",FALSE\n").replace("FALSE", "Exclude", 1),
    "header as NumPy writes it": "# " + PLAIN,
    "comment and repeated header": PLAIN + "# page 2\nvariant,n,time_us\n",
    "milliseconds": "n;variant;time_ms\n2^10;naive;1,2345\n1024;tiled;0,25025\n2048;tiled;0,5",
    "pandas": ",variant,n,time_us\n0,naive,1024.0,1234.5\n1,tiled,1024,250.25\n2,tiled,2048,500\n",
    "R": '"","variant","n","time_us"\n"1","naive",1024,1234.5\n"2","tiled",1024,250.25\n'
    '"3","tiled",2048,500\n"4","naive",2048,NA\n',
    "R, as it prints": "  variant    n time_us\n1   naive 1024 1234.50\n2   tiled 1024  250.25\n"
    "3   tiled 2048  500.00\n",
    "row names": PLAIN.replace("variant", "", 1),
    "Markdown": "| variant | n | Time (us) |\n|:--|--:|--:|\n| `naive` | 1024 | 1234.5 |\n"
    "| tiled | 1024 | **250.25** |\n| tiled | 2048 | 500 |\n| naive | 2048 | - |\n",
    "aligned with spaces": PLAIN.replace(",", "    ").replace("time_us", "Time (us)"),
    "a row of units": PLAIN.replace("time_us", "Time\n,,us"),
    "spreads": PLAIN.replace("1234.5", "1234.5 ± 3").replace("500", "500 +/- 1.5"),
    "units in the cells": "variant,n,time\nnaive,1024,1.2345 ms\ntiled,1024,250.25µs\n"
    "tiled,2048,500 (2) us\n",
    "a column of deviations": PLAIN.replace("\n", ",2\n").replace(",2\n", ",stddev\n", 1),
    "timeit": "variant,n,time\nnaive,1024,1.2345 ms ± 15.2 µs\ntiled,1024,250.25 µs ± 3 ns\n"
    "tiled,2048,0.5 (ms)\n",
    "a speed-up beside the time": PLAIN.replace("250.25", "250.25 (4.9x)"),
    "spreads between spaces": PLAIN.replace(",", " ").replace("500", "500 ± 1"),
    "a tibble": "# A tibble: 3 x 3\n  variant n time_us\n  <chr> <dbl> <dbl>\n1 naive 1024 1234.5\n"
    "2 tiled 1024 250.25\n3 tiled 2048 500\n",
    "merged cells": PLAIN.replace("tiled,2048", ",2048"),
    "wide": "n,naive (ms),tiled (ms)\n1024,1.2345,0.25025\n2048,,0.5\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_is_read_as_people_save_it(ksweep, form):
    report = beside(ksweep, FORMS[form])
    assert report.verdict == "holds" and "3 of 3 rows agree" in report.text("report.md")


@pytest.mark.parametrize(
    "table, line, message",
    [
        ("variant;time_us\nnaive;1.234\n", 2, "decimal mark or a separator of thousands"),
        ('variant,time_us\nnaive,"1,234"\n', 2, "decimal mark or a separator of thousands"),
        ("variant;time_us\ntiled;250\nnaive;1,234\n", 3, "decimal: point"),
        ("variant;time_us\ntiled;2,5\nnaive;12.5\n", 3, "decimal mark is ','"),
        ("variant,time_us\nnaive,12,5\n", 2, "needs quotes"),
        ("variant,time_us,exclude\nnaive,12,5,\n", 2, "needs quotes"),
        ("variant,time_us,notes\ntiled,250\nnaive,12,5\n", 3, "one number or two cells"),
        ("variant,time_s\nnaive,1e308\n", 2, "expected a number"),
        ("variant,time_us\nnaive,fast\n", 2, "expected a number"),
        ("variant,time_us\nnaive,0\n", 2, "above 0"),
        ("varient,time_us\nnaive,1\n", 1, "did you mean 'variant'"),
        ("variant,tile,time_us\nnaive,8,1\n", 1, "no name 'tile'"),
        ("variant,time\nnaive,1\n", 1, "no unit for 'time'"),
        ("kernel,score\nfast,1\n", 1, "no line names a column of figures"),
        ("variant,compile_ms\nnaive,1\n", 1, "no column is named as a time"),
        ("variant,speedup\nnaive,2\ntiled,3\n", 0, "give the experiment a baseline"),
        ("variant,time\nnaive,1 ms\ntiled,3 GB/s\n", 3, "the numbers before it"),
        ("n,naive,other\n1024,1,2\n", 1, "no name 'other'"),
        ("variant,time_us,gb_per_s\nnaive,1,2\n", 1, "both time_us and gb_per_s"),
        ("n,N,time_us\n1,1,1\n", 1, "two columns for 'n'"),
        ("variant,time_us\n", 1, "no rows"),
        ("n     naive  tiled\n1024         1.0\n2048  4.0    2.0\n", 2, "lacks a cell"),
        ("variant,time_s\nnaive,1.0(1)e-3\n", 2, "expected a number"),
        ("variant,time_s\nnaive,2.0±0.1e-3\n", 2, "expected a number"),
        ("variant,time_us\nnaive,2.0 ± 0.1 *10^3\n", 2, "expected a number"),
        ("variant,time_ms\nnaive,2.0 ± 0.1 min\n", 2, "expected a number"),
        ("variant,time_ms\nnaive,2 (min)\n", 2, "expected a number"),
        ("variant,Time (x)\nnaive,1\ntiled,0.5\n", 1, "not speed-ups"),
        ("variant,time\nnaive,1x\ntiled,0.5x\n", 1, "not speed-ups"),
        ("variant  naive  tiled\nn\n1024  2.0  1.0\n", 2, "the header goes on"),
        (",,time_ms,time_ms\n,,mean,std\nvariant,n,,\nnaive,1024,2,0.1\n", 3, "the header goes on"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(ksweep, table, line, message):
    report = beside(ksweep, table, status=2)
    place = f"t.csv:{line}:" if line else "example.yaml:2:"
    assert place in report.errors and message in report.errors


@pytest.mark.parametrize(
    "encoding, place",
    [("cp1252", "2:6"), ("mac-roman", "2:6"), ("utf-16", "1:1"), ("utf-16-le", "1:2")],
)
def test_a_new_run_takes_only_utf8(ksweep, encoding, place):
    ksweep.write("k.c", "void k(int n) {}")
    path = ksweep.write(
        "e.yaml", "{source: k.c, params: {n: 1}, args: [int: n], published: [{table: t.csv}]}"
    )
    (ksweep.folder / "t.csv").write_bytes("n,time_us,notes\r\n1,2,dé\r\n".encode(encoding))
    message = ksweep("plan", path, status=2).stderr
    assert f"t.csv:{place}:" in message and "save the file as UTF-8" in message


def test_a_stored_table_is_not_judged_if_a_key_is_not_utf8(ksweep):
    report = beside(ksweep, (PLAIN + "tuilé,1024,1\n").encode("cp1252"))
    assert report.verdict == "not run" and "save the file as UTF-8" in report.output


def test_the_experiment_can_settle_the_decimal_mark(ksweep):
    table = "variant;time_us\nnaive;1.234\n"
    assert beside(ksweep, table, "match: absolute, decimal: comma").verdict == "holds"
    assert beside(ksweep, table, "match: absolute, decimal: point", status=1).verdict == "fails"


def table_of(*times):
    rows = [f"{v},{n},{time}\n" for (v, n), time in zip(TIMES, times, strict=True)]
    return "variant,n,time_us\n" + "".join(rows)


@pytest.mark.parametrize(
    "times, order, ratio, absolute",
    [
        ((1300, 240, 520), "holds", "holds", "holds"),
        ((13000, 2400, 5200), "holds", "holds", "fails"),
        ((9000, 240, 520), "holds", "fails", "fails"),
        ((1300, 520, 240), "fails", "fails", "fails"),
        ((1234.5 / 1.15, 240, 520), "holds", "holds", "inconclusive"),
    ],
)
def test_each_kind_of_match(ksweep, times, order, ratio, absolute):
    for match, verdict in {"order": order, "ratio": ratio, "absolute": absolute}.items():
        status = int(verdict == "fails")
        assert beside(ksweep, table_of(*times), f"match: {match}", status=status).verdict == verdict


def test_published_near_ties_have_no_order(ksweep):
    table = table_of(1300, 260, 240)
    assert beside(ksweep, table, "match: order", status=1).verdict == "fails"
    assert beside(ksweep, table, "match: order, within: 15%").verdict == "holds"


def test_a_match_need_not_be_required(ksweep):
    assert beside(ksweep, table_of(1, 2, 3), "match: absolute, required: false").verdict == "fails"


def test_rates_are_compared_as_rates(ksweep):
    cases = [Case({"variant": "a"}, 10, work={"bytes": 1e6}), Case({"variant": "b"}, 20)]
    report = beside(ksweep, "variant,GB/s\na,101\nb,7\n", "match: absolute", cases)
    assert report.verdict == "holds" and "1 of 2 rows not measured" in report.text("report.md")


def test_excluded_and_unmatched_rows_are_shown_but_not_judged(ksweep):
    table = "variant,n,time_us,exclude\nnaive,1024,1,never ran\ntiled,1024,250,\ntiled,99,5,\n"
    report = beside(ksweep, table)
    assert report.verdict == "holds"
    assert "no case matches 1 of 3 rows, such as line 4 (tiled, n=99)" in report.output
    for text in ("excluded: never ran", "no such case", "Source: A paper", "Old card"):
        assert text in report.text("report.html")


@pytest.mark.parametrize(
    "fresh, verdict", [(250, "holds"), (400, "fails"), (None, "inconclusive")], ids=str
)
def test_the_fastest_of_several_matches_is_judged_afresh(ksweep, fresh, verdict):
    cases = [Case({"n": 1, "block": 32}, 900), Case({"n": 1, "block": 64}, 250, fresh=fresh)]
    report = beside(ksweep, "n,time_us\n1,250\n", "match: absolute", cases, status=None)
    assert report.verdict == verdict and "block=64" in report.text("report.md")


def test_without_match_a_table_is_only_shown(ksweep):
    report = beside(ksweep, table_of(1, 2, 3), "cases: n == 1024", draws=True)
    assert report.verdicts == []
    measured, published = report.points("t-cuda")
    assert [float(point["value"]) for point in measured] == [1234.5, 250.25]
    assert [float(point["value"]) for point in published] == [1, 2]
    assert {"measured", "Old card"} <= set(report.words("t-cuda"))


@pytest.mark.parametrize(
    "table, keys",
    [
        ("variant,n,GB/s,Time (us)\nnaive,1024,1,1234.5\ntiled,1024,1,250.25", "value: Time (us)"),
        ("Code,Size,T\nOld,1024,1.2345\nNew,1024,0.25025", "value: T, unit: ms, rename: NAMES"),
        ("Size,Old,New\n1024,1234.5,250.25", "value: [Old, New], unit: us, rename: NAMES"),
        ("variant,1024,2048\ntiled,250.25,500", "value: [1024, 2048], unit: us"),
        ("variant,1024,2048\ntiled,250.25,500", "unit: us"),
        ("Device,n,naive,tiled\nOld card,1024,1234.5,250.25\nOther,1024,1,1", "unit: us"),
        ("variant,n,Speed-up\nnaive,1024,1.0\ntiled,1024,4.93x", ""),
    ],
)
def test_keys_say_what_a_table_leaves_open(ksweep, table, keys):
    keys = keys.replace("NAMES", "{Code: variant, Size: n, Old: naive, New: tiled}")
    report = beside(ksweep, table, f"match: absolute, within: 1%, {keys}")
    assert report.verdict == "holds" and "2 of 2 rows agree" in report.text("report.md")


@pytest.mark.parametrize(
    "unit, number", [("MB/s", 4000), ("Gb/s", 32), ("GiB/s", 3.7253), ("TFLOPS", 0.002)]
)
def test_rates_are_converted(ksweep, unit, number):
    cases = [Case({"variant": "a"}, 1000, 0.001, work={"bytes": 4e6, "flops": 2e6})]
    assert beside(ksweep, f"variant,{unit}\na,{number}", cases=cases).verdict == "holds"


def test_a_table_of_minimums_is_set_beside_the_fastest_samples(ksweep):
    cases = [Case({"variant": "a"}, 100, 0.2, medians=[1] * 6)]
    table, keys = "variant,time_us\na,92\n", "match: absolute, within: 2%"
    assert beside(ksweep, table, keys, cases, status=1).verdict == "fails"
    assert beside(ksweep, table, f"{keys}, statistic: min", cases).verdict == "holds"


def test_published_speedups_are_over_the_baseline(ksweep):
    cases = [
        Case({"variant": variant, "n": n}, time, 0.001, problem=n)
        for variant, n, time in [("a", 1, 10), ("b", 1, 5), ("a", 2, 90), ("b", 2, 30)]
    ]
    text = "{baseline: variant == a, published: [{table: t.csv, match: absolute}]}"
    report = report_on(ksweep, cases, text, files={"t.csv": "variant,n,speedup\nb,1,2\nb,2,3"})
    assert report.verdict == "holds" and "2 of 2 rows agree" in report.text("report.md")


def test_a_factor_in_a_heading_is_not_dropped(ksweep):
    report = beside(ksweep, "variant,T (10^-3 s)\nnaive,1.2\n", "value: T (10^-3 s)", status=2)
    assert "has a factor" in report.errors


def test_a_strict_report_needs_a_case_for_every_row(ksweep):
    beside(ksweep, PLAIN, flags=("--strict",))
    report = beside(ksweep, PLAIN + "tyled,1024,1\n", flags=("--strict",), status=1)
    assert "not run in full" in report.errors
