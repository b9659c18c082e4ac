"""One run reports every mistake that it can: in order, once each, and nothing that only follows."""

import re

import pytest

pytestmark = pytest.mark.sanitized

# Each has » before the place of every error.
FILES = {
    "of every kind": """
        title: Twice »$sise
        »repetitons: 20
        »author: me
        source: [twice.cu, twice.cl, »gone.c]
        params:
          n: »1,000,000
          m: 2 * »* n
          layout: »rows
          quarter: n / 4
        buffers:
          src: {»tpye: float, count: quarter, init: {file: »gone.npy}}
          dst: {type: »flaot, count: »k, role: »output, rtol: »0,5}
        args: [src, »dts, int: m]
        launch: {»itmes: n, block: [64, »010]}
        where: [layout == rows, backend == »cdua]
        timeout: »30
        »timeout: 40s
        variants:
          a: {»kernal: twice}
          b: {steps: [{kernel: twice, stream: »z}, copy: »{from: src}]}
        plots: [x: »blok, kind: »pie]
        claims: [holds: »time_uss < m]""",
    "that only cases show": """
        variants:
          a: {buffers: {src: {count: »-1}, dst: {count: »0.5}}}
          b: {source: »gone.c}
          c: {args: [src, dst, int: 2»^40]}
          d:""",
    "in the file and in a case": """
        restarts: »0
        variants: {a: {launch: {items: n, block: »0}}, b: {params: {n: »m}}}""",
    "around an axis that would seem idle": """
        params: {n: 1000, m: [1, 2]}
        args: [src, dst, int: m +»]""",
    "that hide a launch": "launch: {»size: n}",
    "that hide a source": "source: ~\n»code: twice.c",
    "that hide names": "params: ~\n»constants: {n: 1}\nplots: [x: n]\nseed: »x",
    "in a search": "search: {strategy: »locl, »case: »0, time: »10}",
    "in a cycle": "params: {»n: a, a: b, b: n, c: n + 1, »d: d}",
    "of YAML": "where: [»min(n, 4) > 1]\nkernel: »“twice”\ncache: »! warm",
}


def places_in(stderr):
    found = re.findall(r"^test.yaml:(\d+):(\d+): error", stderr, re.MULTILINE)
    assert len(found) == stderr.count(": error: "), stderr
    return [(int(line), int(column)) for line, column in found]


@pytest.mark.parametrize("marked", FILES.values(), ids=FILES)
def test_mistakes(ksweep, marked):
    path = ksweep.folder / ksweep.experiment(marked)
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("»", ""), encoding="utf-8")
    places = [
        (number, mark.start() + 1 - earlier)
        for number, line in enumerate(text.splitlines(), 1)
        for earlier, mark in enumerate(re.finditer("»", line))
    ]
    stderr = ksweep("run", path.name, status=2).stderr
    assert places_in(stderr) == places, stderr


def test_the_list_has_an_end(ksweep):
    path = ksweep.experiment("".join(f"key{number}: 1\n" for number in range(500)))
    stderr = ksweep("plan", path, status=2).stderr
    assert places_in(stderr) == [(line, 1) for line in range(1, 51)]
    assert stderr.endswith("stopped after 50 errors\n")


def test_mistakes_in_flags_come_with_the_files(ksweep):
    path = ksweep.experiment("seed: x")
    stderr = ksweep("plan", path, "--set", "m=1", "--only", "k > 1", status=2).stderr
    assert all(part in stderr for part in ("test.yaml:1:7", "named 'm'", "unknown name 'k'"))
