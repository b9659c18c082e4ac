"""The files under schema/ are ksweep's own, and another program's validator agrees with ksweep."""

import json

import pytest
from driver import CASES, ROOT, parse_csv

SCHEMAS = ROOT / "schema"
FOLDERS = ["experiments", "examples", "tests/cases", "tests/bench/experiments"]

UNUSUAL = """
x-small: &small {type: Float, count: "1E3"}
backend: [CPU, OpenCL]
source: {CPU: twice.c, opencl: twice.cl}
flags: {cpu: -O2 -g, opencl: [-w]}
params: {n: 1e3, switch: [no, on], shape: [{a: 1, b: 2}], c: [1, {from: 2, to: 8, times: 2}]}
defines: {D: switch, E: a + b + c}
buffers: {src: *small, dst: {<<: *small, role: OUT}}
launch: {items: {x: n}, block: [{x: 8, y: 2}, 32, {from: 1, to: 2}]}
compile_cache: [True, false]
timeout: 1 Min
search: none
variants: {plain: ~, other: {buffers: {src: {init: {random: {to: 2}}}}, defines: {D: ~}}}"""

BAD = [
    "repetitons: 20",
    "repetitions: [1, 2]",
    "repetitions: 2.5",
    "timeout: 30",
    "timeout: soon",
    "precision: 0.01",
    "backend: [cpu, cdua]",
    "isolate: always",
    "call: twice",
    "source: {cdua: twice.cu}",
    "args: src",
    "args: [{int: n, float: 1}]",
    "params: {n: {from: 1}}",
    "params: {n: [{from: 1, to: 2, stpe: 1}]}",
    "params: {n: {a: 1}}",
    "buffers: {src: float}",
    "buffers: {src: {type: float, count: n, role: output}}",
    "buffers: {src: {type: float, count: n, init: {random: {from: 1}}}}",
    "launch: {items: n, blocks: 64}",
    "launch: {items: n, block: {w: 64}}",
    "launch: {items: n, block: [{w: 64}]}",
    "variants: {a: {restarts: 2}}",
    "reference: {source: twice.c, where: n > 1}",
    "steps: [twice]",
    "steps: [{for: {k: [1]}, steps: [copy: {from: src}]}]",
    "search: {strategy: genetic, cases: 9}",
    "work: {byte: 4}",
    "plots: [{kind: pie}]",
    "claims: [{says: nothing}]",
    "published: [{table: t.csv, match: roughly}]",
]


def read_schema(name):
    return json.loads((SCHEMAS / name).read_text(encoding="utf-8"))


def complaints(schema, document):
    jsonschema = pytest.importorskip("jsonschema")
    return [error.message for error in jsonschema.Draft7Validator(schema).iter_errors(document)]


def complaints_about(path):
    document = pytest.importorskip("yaml").safe_load(path.read_text(encoding="utf-8"))
    return complaints(read_schema("experiment.schema.json"), document)


@pytest.mark.sanitized
def test_the_files_are_up_to_date(ksweep):
    ksweep("schema", "--out", "made")
    made = {path.name: path.read_text() for path in (ksweep.folder / "made").iterdir()}
    kept = {path.name: path.read_text() for path in SCHEMAS.iterdir()}
    assert made == kept, "run: build/ksweep schema --out schema"
    assert ksweep("schema").stdout == kept["experiment.schema.json"]
    assert ksweep("schema", "RUN").stdout == kept["run.schema.json"]


@pytest.mark.parametrize("name", ["experiment.schema.json", "run.schema.json"])
def test_a_schema_is_valid_and_every_reference_leads_somewhere(name):
    schema = read_schema(name)
    pytest.importorskip("jsonschema").Draft7Validator.check_schema(schema)
    used = {text.split('"')[0] for text in json.dumps(schema).split("#/definitions/")[1:]}
    assert used == set(schema.get("definitions", []))


def test_editors_get_descriptions_defaults_and_words():
    schema = read_schema("experiment.schema.json")
    role = schema["definitions"]["buffer"]["properties"]["role"]
    assert role["default"] == "in" and role["anyOf"][0]["enum"] == ["in", "out", "inout", "scratch"]
    assert schema["properties"]["restarts"]["default"] == 6
    assert all(key["description"] for key in schema["properties"].values())


def test_every_shipped_experiment_is_valid():
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.yaml")]
    assert CASES / "right.yaml" in paths
    assert {path.name: found for path in paths if (found := complaints_about(path))} == {}


def test_both_accept_an_unusual_file(ksweep):
    path = ksweep.folder / ksweep.experiment(UNUSUAL)
    assert int(ksweep("plan", path, "--count").stdout) > 0
    assert complaints_about(path) == []


def test_both_refuse_a_bad_file(ksweep):
    for text in BAD:
        path = ksweep.folder / ksweep.experiment(text)
        ksweep("plan", path, status=2)
        assert complaints_about(path), text


def closed(schema):
    """The same schema, but refusing the members that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "required" in schema else inner


def check_columns(folder, name, others=()):
    fields = {field["name"]: field for field in read_schema(f"{name}.columns.json")["fields"]}
    rows = parse_csv((folder / f"{name}.csv").read_text(encoding="utf-8"))
    assert set(rows[0]) - set(fields) == set(others)
    missing = [fields[column] for column in fields if column not in rows[0]]
    optional = ("if observed", "with a baseline")
    assert all(field["description"].startswith(optional) for field in missing)
    for row in rows:
        for column in (column for column in fields if row.get(column)):
            read = {"integer": int, "number": float}.get(fields[column]["type"], str)
            allowed = fields[column].get("constraints", {}).get("enum")
            assert read(row[column]) in (allowed or [read(row[column])])


def test_real_results_are_as_described(ksweep):
    path = ksweep.experiment("""
        source: twice.c
        params: {n: [1000, 2000]}
        steps: [kernel: twice, copy: {from: dst, to: dst + 1, count: 1}]
        reference: ~
        plots: []""")
    shards = [ksweep.run(path, "--shard", f"{number}/2").folder for number in (1, 2)]
    ksweep("resume", shards[0])
    ksweep("merge", *shards, "--out", "whole")
    schema = closed(read_schema("run.schema.json"))
    for folder in (*shards, ksweep.folder / "whole"):
        run = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        assert complaints(schema, run) == []
    assert complaints(schema, run | {"seed": "1"}) and complaints(schema, run | {"host": {}})
    check_columns(folder, "results", others=["n"])
    check_columns(folder, "samples")
    check_columns(folder, "steps")
