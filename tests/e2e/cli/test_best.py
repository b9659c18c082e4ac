"""`ksweep best`: winners as a table, JSON, flags and a header."""

import json
import subprocess

import pytest
from folders import Case, write_folder

pytestmark = pytest.mark.sanitized

EXPERIMENT = """
    source: k.c
    flags: [-O2, "-DNOTE=a b"]
    params: {n: [1, 2, 3]}
    defines: {TILE: [1, 2, 3], T: float32, SCALE: 2.0, FAST: true}
    args: [int: n]
"""


def stored(ksweep, times):
    """`times` has a row for each n, and a column for each TILE. None is a wrong case."""
    cases = [
        Case(
            {"backend": "cpu", "n": n, "TILE": tile},
            time,
            status="ok" if time else "wrong",
            problem=n,
        )
        for n, row in enumerate(times, 1)
        for tile, time in enumerate(row, 1)
    ]
    folder = write_folder(ksweep.folder / "run", cases, EXPERIMENT, {"k.c": ""})
    journal = folder / "journal.jsonl"
    journal.write_text(
        journal.read_text().replace('"axis": "TILE"', '"axis": "TILE", "define": true')
    )
    return folder


def winners(ksweep, folder, *flags, status=0):
    found = json.loads(ksweep("best", folder, "--format", "json", *flags, status=status).stdout)
    return [(each["params"]["n"], each["defines"]["TILE"]) for each in found]


def printed_by(ksweep, folder, program, *flags):
    """What a C program prints that includes the header. It must also compile as C++."""
    ksweep.write("best.h", ksweep("best", folder, "--format", "header", *flags).stdout)
    main = (
        f'#include <stdio.h>\n#include "best.h"\n#include "best.h"\nint main(void) {{ {program} }}'
    )
    ksweep.write("main.c", main)
    line = "c++ -fsyntax-only -x c++ main.c && cc -Wall -Werror main.c && ./a.out"
    return subprocess.check_output(line, shell=True, cwd=ksweep.folder, text=True)


def test_each_problem_has_one_winner(ksweep):
    folder = stored(ksweep, [[10, 20, None], [30, 20, 10]])
    assert winners(ksweep, folder) == [(1, 1), (2, 3)]
    assert winners(ksweep, folder, "--only", "TILE < 3") == [(1, 1), (2, 2)]
    lines = ksweep("best", folder).stdout.splitlines()
    assert [line.split()[:3] for line in lines[1:]] == [["1", "1", "10.0"], ["2", "3", "10.0"]]


def test_flags_and_defines_are_as_the_compiler_saw_them(ksweep):
    folder = stored(ksweep, [[10, 5], [10, 20]])
    flags = ksweep("best", folder, "--format", "flags", "--only", "n == 1").stdout
    assert flags == "-O2 '-DNOTE=a b' -DTILE=2 -DT=float -DSCALE=2.0 -DFAST=1\n"
    assert ksweep("best", folder, "--format", "flags").stdout.count("  # n=") == 2
    program = 'T x = 1 / SCALE; printf("%d %g %d", TILE, x, EXAMPLE_N);'
    assert printed_by(ksweep, folder, program, "--only", "n == 1") == "2 0.5 1"


def test_several_winners_make_a_table(ksweep):
    program = """for (int i = 0; i < EXAMPLE_BEST_COUNT; i++)
        printf("%lld:%lld ", example_best[i].n, example_best[i].TILE * FAST);"""
    assert printed_by(ksweep, stored(ksweep, [[10, 5], [10, 20]]), program) == "1:2 2:1 "


def test_within_gives_the_fewest_configurations(ksweep):
    """TILE=1 serves most problems, but the other two serve all."""
    near, far = 105, 200
    times = [[100, near, far]] * 2 + [[100, far, near]] * 2 + [[far, 100, far], [far, far, 100]]
    folder = stored(ksweep, times)
    assert [tile for _, tile in winners(ksweep, folder, "--within", "10%")] == [2, 2, 3, 3, 2, 3]
    assert [tile for _, tile in winners(ksweep, folder, "--within", "1%")] == [1, 1, 1, 1, 2, 3]
    assert "2 configurations for 6 problems" in ksweep("best", folder, "--within", "10%").stdout


def test_a_problem_without_a_winner_is_a_failure(ksweep):
    assert winners(ksweep, stored(ksweep, [[10, 20], [None, None]]), status=1) == [(1, 1)]


def test_an_unfinished_run_has_no_winners(ksweep):
    cases = [
        Case({"backend": "cpu", "n": 1}, 5),
        Case({"backend": "cpu", "n": 2}, status="pending"),
    ]
    folder = write_folder(ksweep.folder / "run", cases, EXPERIMENT, {"k.c": ""})
    process = ksweep("best", folder, status=3)
    assert not process.stdout and "ksweep resume" in process.stderr


def test_a_searchs_winner_is_marked_drawn_and_printed(ksweep):
    path = ksweep.experiment("""
        backend: cpu
        restarts: 2
        defines: {A: [1, 2, 3], B: [1, 2, 3]}
        search: {cases: 5}""")
    results = ksweep.run(path)
    (best,) = json.loads(ksweep("best", results.folder, "--format", "json").stdout)
    winner = results.row(winner=1)
    assert best["case"] == winner["case"] and best["defines"] == {k: int(winner[k]) for k in "AB"}
    assert "best time so far" in (results.folder / "figures/search.svg").read_text()


@pytest.mark.parametrize("baseline", ["reference", "variant == slow"])
def test_only_the_added_reference_is_kept_from_winning(ksweep, baseline):
    ksweep.write("k.c", "void k(int *a) { for (volatile int i = 0; i < W; i++) *a = 1; }")
    ksweep.write("r.c", "void k(int *a) { *a = 1; }")
    text = f"""
        source: k.c
        buffers: {{a: {{type: int, count: 1, role: out}}}}
        args: [a]
        reference: {{source: r.c}}
        variants: {{reference_tuned: {{defines: {{W: 1000}}}}, slow: {{defines: {{W: 3000000}}}}}}
        baseline: {baseline}"""
    results = ksweep.run(ksweep.write("e.yaml", text), "--restarts", "2")
    assert ksweep("best", results.folder, "--format", "flags").stdout == "-DW=1000\n"
    assert "against itself" not in (results.folder / "report.md").read_text()
