"""The summary, the three documents, and the folder that they are made from."""

import html
import json
import re
import shutil
import subprocess

import pytest
from folders import NO_GNUPLOT, Case, journal_of, report_on, write_folder

pytestmark = pytest.mark.sanitized

AWKWARD = [
    "`touch ran` $(touch ran)",
    'it\'s "5" 100% @name \\n\\',
    "<b>x</b> &amp; </title>",
    "a_b^c {d} ~ # $x$ | [y](z) *w*",
    "=1+1",
    "[2pt] größe 字 \\input{x}",
]


def table_in(output):
    lines = output.split("\n\n")[1].splitlines()[1:]
    return [re.split(r"\s{2,}", line.strip()) for line in lines]


def test_the_summary_has_the_fastest_first_under_the_axes_that_vary(ksweep):
    cases = [Case({"n": 7, "block": b}, t) for b, t in ((32, 2400), (64, 0.85), (128, 12.3))]
    report = report_on(ksweep, cases)
    assert table_in(report.output) == [
        ["block", "time", "95% interval", "vs best"],
        ["64", "850 ns", "842 to 858 ns", "best"],
        ["128", "12.3 us", "12.2 to 12.4 us", "14.47x"],
        ["32", "2.40 ms", "2.38 to 2.42 ms", "2823.53x"],
    ]
    assert "3 cases: 3 ok" in report.output and str(report.folder) in report.output


def test_the_only_time_that_is_left_is_named(ksweep):
    cases = [Case({"variant": "mine"}, status="wrong"), Case({"variant": "library"}, 5)]
    report = report_on(ksweep, cases, status=1)
    assert [row[0] for row in table_in(report.output)] == ["variant", "library"]
    assert "library" in report.text("table.tex")


def test_a_tie_is_not_hidden_and_not_called_the_best(ksweep):
    cases = [Case({"block": 32}, 100), Case({"block": 64}, 110, spread=0.2)]
    assert [row[-1] for row in table_in(report_on(ksweep, cases).output)[1:]] == [
        "best",
        "tie, 1.10x",
    ]


def test_a_long_sweep_has_a_short_summary_with_every_variant(ksweep):
    cases = [Case({"variant": "fast", "block": b}, 10 + b) for b in range(300)]
    report = report_on(ksweep, [*cases, Case({"variant": "slow", "block": 1}, 9000)])
    assert len(report.output.splitlines()) < 30 and table_in(report.output)[-2][0] == "slow"
    assert report.text("report.html").count("<td>ok</td>") == 301


def test_failures_are_grouped_by_cause(ksweep):
    cases = [Case({"block": b}, status="wrong", reason=f"c[{b}] is 0x{b}f") for b in range(1, 7)]
    cases += [Case({"block": 7}, status="wrong", reason="an input changed")]
    cases += [Case({"block": 8}, status="invalid", reason="too large")]
    cases += [Case({"block": 9}, 5, facts={"warnings": "throttled"})]
    report = report_on(ksweep, cases, status=1)
    for text in (report.output, report.text("report.md"), report.text("report.html")):
        for part in (
            "6 cases: block=1 to 6",
            "an input changed",
            "too large",
            "lowered its clocks",
        ):
            assert part in text


@pytest.mark.parametrize(
    "statuses, status",
    [("ok invalid", 0), ("ok timeout", 1), ("wrong", 1), ("invalid skipped", 3), ("pending", 3)],
)
def test_exit_status(ksweep, statuses, status):
    words = statuses.split()
    cases = [Case({"k": word}, 1 if word == "ok" else None, status=word) for word in words]
    assert words[-1] in report_on(ksweep, cases, status=status, draws=True).output


def test_a_moved_folder_gives_the_same_report(ksweep):
    experiment = "{title: Size $n, published: [{table: t.csv, match: absolute}]}"
    report = report_on(ksweep, [Case({"n": 4}, 5)], experiment, files={"t.csv": "n,time_us\n4,5"})
    before = {name: report.text(name) for name in ("report.html", "report.md", "table.tex")}
    moved = report.folder.rename(ksweep.folder / "it's moved")
    for name in before:
        (moved / name).unlink()
    assert ksweep("report", "it's moved/", env=NO_GNUPLOT).stdout.startswith("Size 4\n")
    assert before == {name: (moved / name).read_text() for name in before}


def test_what_is_no_results_folder_is_named(ksweep):
    folder = write_folder(ksweep.folder / "results/latest", [Case({}, 5)], version=2)
    assert "did you mean results/latest?" in ksweep("report", "results", status=2).stderr
    assert "newer than this ksweep" in ksweep("report", folder, status=2).stderr
    (folder / "run.json").write_text("{")
    assert "run.json" in ksweep("report", folder, status=2).stderr


def awkward_report(ksweep, plots):
    cases = [Case({"variant": name, "k": k}, 5 + k) for name in AWKWARD for k in (1, 2, 3)]
    cases.append(Case({"variant": "x", "k": 1}, status="crashed", reason="\x1b[2J\r\x9b\u202e<i>"))
    experiment = {"title": AWKWARD[0] + AWKWARD[2], "description": "1. <script>", "plots": plots}
    experiment["claims"] = [{"says": AWKWARD[3].replace("$", "$$"), "holds": "time_us > 0"}]
    return report_on(ksweep, cases, json.dumps(experiment, ensure_ascii=False), 1, bool(plots))


def test_text_stays_text_in_figures(ksweep):
    plots = [
        {"name": "../line", "x": "k", "by": "variant", "x_label": AWKWARD[1]},
        {"name": "bar", "kind": "bar", "x": "variant", "y_label": AWKWARD[3]},
    ]
    report = awkward_report(ksweep, plots)
    assert report.figures == ["bar", "line"]
    for figure in report.figures:
        assert {*AWKWARD, AWKWARD[0] + AWKWARD[2]} <= set(report.words(figure))
    assert not list(ksweep.folder.rglob("ran"))


def test_text_stays_text_in_documents(ksweep):
    report = awkward_report(ksweep, [])
    page, markdown = report.text("report.html"), report.text("report.md")
    assert {html.unescape(cell) for cell in re.findall("<td>(.*?)</td>", page)} >= set(AWKWARD)
    assert page.count("<script>") == 1 and "<b>" not in page and "<i>" not in page
    unescaped = re.sub(r"\\.", "", markdown)
    assert not set("`<[$~") & set(unescaped) and "\n1\\. " in markdown
    assert all(name in re.sub(r"\\(.)", r"\1", markdown) for name in AWKWARD)
    assert not set("\x1b\r\x9b\u202e") & set(report.output + page + markdown)
    assert ",'=1+1," in report.text("results.csv")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("packages", ["", r"\usepackage{booktabs,graphicx}"])
def test_the_latex_table_compiles(ksweep, packages):
    folder = awkward_report(ksweep, []).folder
    paper = rf"\documentclass{{article}}{packages}\begin{{document}}\input{{table}}\end{{document}}"
    (folder / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    process = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert process.returncode == 0, process.stdout[-2000:]


def test_the_page_stands_alone_with_its_verdicts_first(ksweep):
    cases = [Case({"block": b}, b) for b in (1, 2, 3)] + [Case({"block": 4}, status="invalid")]
    page = report_on(ksweep, cases, "claims: [holds: time_us < 9]", draws=True).text("report.html")
    headings = ["Claims", "Findings", "Figures", "Times", "All cases", "Cases without times"]
    headings.append("Provenance")
    assert re.findall("<h2>(.*)</h2>", page) == headings
    assert [link[:11] for link in re.findall('(?:src|href)="(.*?)"', page)] == ["data:image/"]
    assert "<td>devices cuda driver</td><td>580</td>" in page


PROBE = """<script>addEventListener("load", () => {
  const table = document.querySelectorAll("table")[1];
  const blocks = () => Array.from(table.tBodies[0].rows, (row) => row.cells[0].textContent);
  const sorted = [0, 1].map(() => (table.tHead.rows[0].cells[2].click(), blocks().join(" ")));
  const width = innerWidth, overflows = document.documentElement.scrollWidth > innerWidth;
  const images = Array.from(document.images, (image) => image.naturalWidth > 0);
  document.body.textContent = JSON.stringify({sorted, width, overflows, images});
});</script>"""


BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium")


@pytest.mark.skipif(not BROWSER, reason="chromium is not installed")
@pytest.mark.parametrize("width", [360, 1400])
def test_the_page_sorts_and_fits_in_a_browser(ksweep, width):
    cases = [Case({"block": 0}, status="invalid", reason="x" * 300)]
    cases += [Case({"block": b}, t) for b, t in ((1, 20), (2, 3000), (3, 0.9))]
    report = report_on(ksweep, cases, draws=True)
    page = ksweep.write("probe.html", report.text("report.html") + PROBE)
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    flags += [f"--window-size={width},800", f"--user-data-dir={ksweep.folder}/browser"]
    process = subprocess.run([BROWSER, *flags, page.as_uri()], capture_output=True, text=True)
    found = json.loads(re.search("<body>(.*)</body>", process.stdout)[1])
    assert found.pop("width") == width
    assert found == {"sorted": ["3 1 2 0", "2 1 3 0"], "overflows": False, "images": [True]}


def test_ceilings_limits_counters_and_notes_are_shown(ksweep):
    more = {"ceilings": {"gb_per_s": 1000}, "work": {"bytes": 5e7}, "notes": ("No privilege.",)}
    case = Case({}, 100, facts={"waves": 2.5}, readings={"bank_conflicts": 4096}, **more)
    report = report_on(ksweep, [case])
    assert [row[-1] for row in table_in(report.output)] == ["bank_conflicts", "4096"]
    assert "Ceilings: 1000 GB/s" in report.output and "waves" not in report.output
    assert "| memory_share | waves |\n|--:|--:|\n| 0.500 | 2.50 |" in report.text("report.md")
    assert "waves: the launch's blocks over" in report.text("report.md")
    for text in (report.output, report.text("report.md"), report.text("report.html")):
        assert "No privilege." in text and "4096" in text and "1000 GB/s" in text


def test_counters_are_rounded_and_have_their_units(ksweep):
    readings = {"energy": 0.009431, "power": 447.2, "bank_conflicts": 262864062}
    report = report_on(ksweep, [Case({}, 100, readings=readings | {"dram_read_bytes": 3 << 20})])
    assert all(cell in report.output for cell in ("9.43 mJ", "447 W", "263 M", "3.00 MiB"))
    assert "262864062" in report.text("results.csv")


@pytest.mark.parametrize(("fresh", "is_explained"), [(101.5, True), (100, False)])
def test_a_winner_with_a_larger_time_than_another_is_explained(ksweep, fresh, is_explained):
    cases = [Case({"tile": 2}, 100, fresh=fresh), Case({"tile": 4}, 101)]
    folder = write_folder(ksweep.folder / "search", cases)
    search = {"strategy": "local", "cases": 9, "exact": True, "mixes_problems": False}
    plan, *records = journal_of(cases, ())
    place = {"round": 1, "space": 0, "positions": [0]}
    journal = [plan, {"record": "search"} | search]
    for case in records[:2]:
        journal += [case | {"place": place}, {"record": "finalist", "case": case["case"]}]
    lines = [json.dumps(record) + "\n" for record in journal + records[2:]]
    (folder / "journal.jsonl").write_text("".join(lines))
    output = ksweep("report", folder, env=NO_GNUPLOT).stdout
    assert "search tried 2" in output and ("may show a smaller time" in output) == is_explained


def test_many_counters_keep_the_summary_narrow(ksweep):
    readings = {f"sm__counter_number_{number}.sum": 1000 + number for number in range(8)}
    output = report_on(ksweep, [Case({}, 100, readings=readings)]).output.split("\nFiles")[0]
    assert all(name in output and str(value) in output for name, value in readings.items())
    assert max(map(len, output.splitlines())) <= 80
