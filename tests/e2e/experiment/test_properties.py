"""Seeded random inputs for each parser. Another program writes them, and says what they mean."""

import ast
import csv
import io
import itertools
import json
import math
import random
import statistics
from fractions import Fraction

import numpy as np
import pytest
from driver import Results
from folders import NO_GNUPLOT, Case, name_of, report_on, write_folder

pytestmark = pytest.mark.sanitized
seeded = pytest.mark.parametrize("seed", range(3))

NAMES = {"a": 7, "b": -3, "big": 2**40 + 1}
FUNCTIONS = {"min": min, "max": max, "abs": abs, "floor": math.floor, "ceil": math.ceil}
OPERATORS = [
    "+",
    "-",
    "*",
    "/",
    "//",
    "%",
    "**",
    "<<",
    ">>",
    "<",
    "<=",
    ">",
    ">=",
    "==",
    "!=",
    "+",
    "-",
    "*",
]


def random_expression(rng, depth):
    """With few brackets, so that precedence decides. It means the same in Python."""
    if not depth:
        number = rng.choice([rng.randrange(5), rng.randrange(5000)])
        return rng.choice([*NAMES, str(number), hex(number), f"{number:_}"])
    x, y, z = (random_expression(rng, rng.randrange(depth)) for _ in range(3))
    gap = rng.choice(["", " "])
    forms = [f"{x}{gap}{rng.choice(OPERATORS)}{gap}{y}"] * 8
    forms += [f"({x})", f"-{x}", f"({x} if {y} else {z})", f"({x} in [{y}, {z}])"]
    forms += [f"(not {x} or not {y} and {z} > 0)", f"({x} not in ({y}, {z}))"]
    forms += [f"min({x}, {y})", f"max({x}, {y}, {z})", f"abs({x})", f"floor({x})", f"ceil({x})"]
    return rng.choice(forms)


def python_value(text):
    """None unless every part is a number that 64 bits, whole or real, hold exactly."""

    def value_of(node):
        for child in ast.walk(node):
            if child is not node and isinstance(child, ast.BinOp | ast.Call):
                value_of(child)
        grows = isinstance(getattr(node, "op", None), ast.Pow | ast.LShift)
        if grows and abs(value_of(node.right)) > 40:
            raise OverflowError
        value = eval(compile(ast.Expression(node), "", "eval"), NAMES | FUNCTIONS)
        if abs(value) >= 2**45 or Fraction(value).denominator > 64:
            raise OverflowError
        return value

    try:
        return value_of(ast.parse(text, mode="eval").body)
    except (ArithmeticError, TypeError, ValueError):
        return None


def plan_of(ksweep, text):
    ksweep.write("k.c", "void k(void) {}\n")
    (ksweep.folder / "e.yaml").write_text(text, encoding="utf-8")
    return ksweep.table("plan", "e.yaml", "--csv")


@seeded
def test_an_expression_has_the_value_that_python_gives_it(ksweep, seed):
    rng = random.Random(seed)
    texts = [random_expression(rng, 4) for _ in range(400)]
    wanted = {text: value for text in texts if (value := python_value(text)) is not None}
    assert len(wanted) > 200
    params = NAMES | {f"e{i}": text for i, text in enumerate(wanted)}
    (row,) = plan_of(ksweep, json.dumps({"source": "k.c", "params": params}))
    assert {text: float(row[f"e{i}"]) for i, text in enumerate(wanted)} == wanted


@seeded
def test_a_number_reads_back_from_any_spelling(ksweep, seed):
    rng = random.Random(seed)
    wanted = {}
    for _ in range(40):
        whole, real = rng.getrandbits(rng.randint(1, 63)), rng.random() * 10 ** rng.randint(-30, 6)
        spellings = [f"{whole}", f"{whole:_}", f"{whole:#X}", f"{whole}.0", f"{whole * 10}E-1"]
        wanted |= dict.fromkeys(spellings, whole) | {f"{whole >> 20}MiB": whole >> 20 << 20}
        wanted |= dict.fromkeys([repr(real), f"{real:.17E}", f"{real:.90f}"], real)
    params = {f"e{i}": text for i, text in enumerate(wanted)}
    (row,) = plan_of(ksweep, json.dumps({"source": "k.c", "params": params}))
    assert {text: ast.literal_eval(row[f"e{i}"]) for i, text in enumerate(wanted)} == wanted


def random_axis(rng):
    """As it is written, and its values."""
    start, step, count = rng.randint(1, 9), rng.randint(2, 4), rng.randint(1, 4)
    up = [start + step * i for i in range(count)]
    powers = [start * step**i for i in range(count)]
    listed = rng.choices(range(-3, 9), k=count)
    stepped = {"from": start, "to": up[-1] + rng.randrange(step), "step": step}
    return rng.choice(
        [
            (listed, listed),
            (stepped, up),
            ({"from": up[-1], "to": start, "step": -step}, up),
            ({"from": start, "to": powers[-1], "times": step}, powers),
            ([*listed, stepped], listed + up),
        ]
    )


@seeded
def test_an_experiment_in_any_style_has_the_cases_of_its_product(ksweep, seed):
    yaml = pytest.importorskip("yaml")
    rng = random.Random(seed)
    for _ in range(10):
        axes = {name: random_axis(rng) for name in "pqr"}
        axes["s"] = rng.choice(list(axes.values()))  # which is written as an alias
        where = f"(p + {rng.randint(1, 5)} * q) % {rng.randint(2, 4)} != 1 or r >= s or p == q"
        defines = [(name, written) for name, (written, _) in axes.items()] + [("t", "p * s - r")]
        rng.shuffle(defines)
        text = yaml.dump(
            {"source": "k.c", "defines": dict(defines), "where": [where]},
            default_flow_style=rng.choice([True, False, None]),
            indent=rng.randint(2, 6),
            width=rng.choice([20, 200]),
            line_break=rng.choice(["\n", "\r\n"]),
            explicit_start=rng.random() < 0.5,
            sort_keys=False,
        )
        points = itertools.product(*(set(values) for _, values in axes.values()))
        kept = [x for x in points if eval(where, dict(zip("pqrs", x, strict=True)))]
        if kept:
            cases = [tuple(int(row[name]) for name in "pqrst") for row in plan_of(ksweep, text)]
            assert sorted(cases) == sorted((p, q, r, s, p * s - r) for p, q, r, s in kept), text


def random_table(rng, times):
    """Each row has a note of the characters that need quotes."""
    delimiter, mark = rng.choice([(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ",")])
    marks = str.maketrans(",.", ".," if mark == "," else ",.")
    style = rng.choice([".4f", ",.4f", ".10E"])
    rows = [["n", "time_us", "Notes"]]
    for n, time in times.items():
        note = "".join(rng.choices('ab é,;\t"\n', k=rng.randrange(6)))
        rows.append([n, format(time, style).translate(marks), note])
    order, stream = rng.sample(range(3), 3), io.StringIO()
    csv.writer(
        stream,
        delimiter=delimiter,
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=rng.choice(["\n", "\r\n"]),
    ).writerows([row[i] for i in order] for row in rows)
    return stream.getvalue().encode(rng.choice(["utf-8", "utf-8-sig"]))


@seeded
def test_a_table_in_any_dialect_gives_the_figures_that_were_written(ksweep, seed):
    rng = random.Random(seed)
    times = {n: round(10 ** rng.uniform(0, 7), 4) for n in range(1, 13)}
    tables = {f"t{i}.csv": random_table(rng, times) for i in range(20)}
    entries = [{"table": name, "match": "absolute", "within": "0.01%"} for name in tables]
    cases = [Case({"n": n}, time, 1e-7) for n, time in times.items()]
    report = report_on(ksweep, cases, json.dumps({"published": entries}), files=tables)
    assert [verdict for verdict, _ in report.verdicts] == ["holds"] * len(tables)
    assert report.text("report.md").count("12 of 12 rows agree") == len(tables)


@seeded
def test_an_array_in_any_layout_has_the_elements_that_numpy_lists(ksweep, seed):
    """Half of the buffers start from a .npy file and are checked by a raw one; half the reverse."""
    rng, types = random.Random(seed), {"half": "f2", "float": "f4", "double": "f8"}
    types |= {name: name for name in ["uint8", "int16", "uint32", "int64"]}
    buffers = {}
    for name in (f"b{i}" for i in range(24)):
        kind, shape = rng.choice(list(types)), rng.choices(range(1, 6), k=rng.randrange(5))
        values = np.array(rng.choices(range(256), k=math.prod(shape)), types[kind])
        values.tofile(ksweep.folder / f"{name}.bin")
        stored = values.reshape(shape).astype(
            values.dtype.newbyteorder(rng.choice("<>")), order=rng.choice("CF")
        )
        with open(ksweep.folder / f"{name}.npy", "wb") as stream:
            np.lib.format.write_array(stream, stored, (rng.randint(1, 3), 0))
        start, end = rng.sample([f"{name}.npy", f"{name}.bin"], 2)
        buffers[name] = {"type": kind, "count": values.size, "role": "inout", "rtol": 0}
        buffers[name] |= {"init": {"file": start}, "expected": end}
    ksweep.write("k.c", f"void k({', '.join(f'void *{name}' for name in buffers)}) {{}}\n")
    ksweep.write("e.yaml", json.dumps({"source": "k.c", "buffers": buffers, "args": list(buffers)}))
    row = ksweep.run("e.yaml", restarts=1, cache="warm").row()
    assert (row["status"], row["max_error"]) == ("ok", "0")


@seeded
def test_a_journal_cut_anywhere_gives_the_medians_of_its_whole_lines(ksweep, seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices('ab,"\\é漢\U0001f600', k=5)) + str(i) for i in range(6)]
    cases = [Case({"variant": word}, status="pending") for word in words]
    folder = write_folder(ksweep.folder / "run", cases)
    head = (folder / "journal.jsonl").read_bytes()
    records = [
        {"record": "measurement", "case": name_of(case), "restart": restart, "status": "ok"}
        | {"timer": "host", "times_us": [rng.uniform(1, 1e4) for _ in range(rng.randint(1, 6))]}
        for restart in range(1, 8)
        for case in rng.sample(cases, 5)
    ]
    tail = b"".join(json.dumps(record).encode() + b"\n" for record in records)
    for size in [len(tail), *rng.sample(range(400, len(tail)), 4)]:
        (folder / "journal.jsonl").write_bytes(head + tail[:size])
        ksweep("report", folder, env=NO_GNUPLOT)
        whole = records[: tail[:size].count(b"\n")]
        for case in cases:
            row = Results(folder, None).row(**case.settings)
            restarts = [x["times_us"] for x in whole if x["case"] == name_of(case)]
            assert row["status"] == ("ok" if restarts else "pending")
            if restarts:
                median = statistics.median(map(statistics.median, restarts))
                assert float(row["time_us"]) == pytest.approx(median, rel=1e-5)
                assert int(row["samples"]) == sum(map(len, restarts))
