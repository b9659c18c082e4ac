"""`python -m ksweep t1` and `t4`, which convert the autotuning community's formats."""

import itertools
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from driver import BINARY, ROOT

KERNEL = """
__kernel void scale(__global float *out, __global const float4 *in, float factor,
                    __local float *unused) {
    int i = get_global_id(0);
    for (int t = 0; t < tile; t++)
        out[i * tile + t] = (tile == 4 ? 3 : factor) * ((__global const float *)in)[i * tile + t];
}
"""


def argument(name, kind, memory, **more):
    return {"Name": name, "Type": kind, "MemoryType": memory, **more}


def problem(values="[2**i for i in range(3)]", condition="16 <= block_size_x * tile <= 64", **more):
    parameters = {"block_size_x": "[8] + list(range(16, 33, 16))", "tile": values}
    kernel = {
        "Language": "OpenCL",
        "KernelName": "scale",
        "KernelFile": "scale.opencl",
        "LocalSize": {"X": "block_size_x", "Y": "block_size_y"},
        "GlobalSize": {"X": "1"},
        "ProblemSize": [256],
        "GridDivX": ["block_size_x", "tile"],
        "Arguments": [
            argument("out", "float", "Vector", AccessType="WriteOnly", Size="ProblemSize[0]"),
            argument("x", "float4", "Vector", AccessType="ReadOnly", Size="256 // max(tile)")
            | {"FillType": "Generator", "DataSource": "i % 7"},
            argument("factor", "float", "Scalar", FillValue=2.0),
            argument("unused", "float", "Local", Size=4),
        ],
        "ReferenceArguments": [
            {"Name": "r", "TargetName": "out", "FillType": "BinaryRaw", "DataSource": "out.bin"}
        ],
    }
    space = {
        "TuningParameters": [
            {"Name": k, "Type": "int", "Values": v} for k, v in parameters.items()
        ],
        "Conditions": [{"Parameters": list(parameters), "Expression": condition}],
    }
    return {"ConfigurationSpace": space, "KernelSpecification": kernel | more}


@pytest.fixture
def module(ksweep):
    """Runs `python -m ksweep`, with the executable under test."""
    package = shutil.copytree(
        ROOT / "python/ksweep", ksweep.folder / "site/ksweep", ignore=shutil.ignore_patterns("bin")
    )
    (package / "bin").mkdir()
    (package / "bin/ksweep").symlink_to(BINARY)

    def run(*words, status=0):
        environment = ksweep.environment | {"PYTHONPATH": str(package.parent)}
        command = [sys.executable, "-m", "ksweep", *map(str, words)]
        finished = subprocess.run(
            command, cwd=ksweep.folder, env=environment, capture_output=True, text=True
        )
        assert finished.returncode == status and "Traceback" not in finished.stderr, finished.stderr
        return finished

    return run


def converted(ksweep, module, t1, encoding="utf-8"):
    ksweep.write("scale.opencl", KERNEL)
    (2 * (np.arange(256) % 7)).astype("f4").tofile(ksweep.folder / "out.bin")
    (ksweep.folder / "t1.json").write_text(json.dumps(t1), encoding=encoding)
    return ksweep.write("t1.yaml", module("t1", "t1.json").stdout)


@pytest.mark.backends("opencl")
def test_a_t1_problem_runs_and_gives_t4_results(ksweep, module, backend):
    path = converted(ksweep, module, problem(), "utf-8-sig")
    run = ksweep.run(path, *backend.flags, restarts=2, spacing=0, status=1)
    t4 = json.loads(module("t4", run.folder).stdout)
    found = {tuple(each["configuration"].items()): each for each in t4["results"]}
    assert len(found) == 7 and t4["schema_version"] == "1.0.0"
    for row in run.rows:
        each = found[("block_size_x", int(row["block_size_x"])), ("tile", int(row["tile"]))]
        is_right = row["tile"] != "4"
        assert each["invalidity"] == ("correct" if is_right else "correctness")
        assert each["correctness"] == is_right == bool(each["times"]["runtimes"])
        times = [x["value"] for x in each["measurements"] if x["name"] == "time"]
        assert times == ([pytest.approx(float(row["time_us"]) / 1e3)] if is_right else [])


def test_t4_measures_each_objective(ksweep, module):
    path = converted(ksweep, module, problem())
    search = "{strategy: all, minimize: tile * time_us}"
    run = ksweep.run(path, restarts=2, spacing=0, search=search, status=1)
    results = json.loads(module("t4", run.folder).stdout)["results"]
    right = [each for each in results if each["correctness"]]
    assert right and all(each["objectives"] == ["tile", "time"] for each in right)
    assert all({"tile", "time"} <= {x["name"] for x in each["measurements"]} for each in right)


def test_t4_results_pass_their_schema(ksweep, module):
    schema = ROOT / "build/packages/kernel_tuner/schema/T4/1.0.0/results-schema.json"
    run = ksweep.run(converted(ksweep, module, problem()), restarts=2, spacing=0, status=1)
    t4 = json.loads(module("t4", run.folder).stdout)
    pytest.importorskip("jsonschema").validate(t4, json.loads(schema.read_text()))
    assert {each["invalidity"] for each in t4["results"]} == {"correct", "correctness"}


@pytest.mark.parametrize(
    "condition",
    [
        "not tile == 2 or block_size_x % 32 != 0",
        "tile not in (1, 4) and -tile**2 < -3 or True == False",
        "(block_size_x if tile > 1 else 32) // 3 % (8 / tile) >= int(math.sqrt(tile))",
        "min(tile, 2) << 3 < block_size_x != 32",
    ],
)
def test_a_condition_keeps_the_cases_that_python_keeps(ksweep, module, condition):
    planned = ksweep.table("plan", converted(ksweep, module, problem(condition=condition)), "--csv")
    names = {"math": __import__("math")}
    assert [(int(row["block_size_x"]), int(row["tile"])) for row in planned] == [
        (size, tile)
        for size, tile in itertools.product([8, 16, 32], [1, 2, 4])
        if eval(condition, names | {"block_size_x": size, "tile": tile})
    ]


def test_the_standard_geometry_a_budget_and_strings(ksweep, module):
    t1 = problem(GlobalSize={"X": "256 // tile"}) | {
        "Budget": [{"Type": "ConfigurationCount", "BudgetValue": 3}]
    }
    del t1["KernelSpecification"]["ProblemSize"]
    t1["KernelSpecification"]["Arguments"][0]["Size"] = 256
    t1["ConfigurationSpace"]["TuningParameters"] += [
        {"Name": "T", "Type": "string", "Values": "['unsigned int', 'tile']"}
    ]
    process = ksweep("plan", converted(ksweep, module, t1), "--only", "tile == 2", "--csv")
    assert "up to 3" in process.stderr and "unsigned int" in process.stdout
    assert [line.count(",tile,") for line in process.stdout.splitlines()[1:3]] == [0, 1]


@pytest.mark.parametrize(
    ("t1", "words"),
    [
        (problem(values="__import__('os').system('touch made')"), "Attribute"),
        (problem(values="[open('made', 'w')]"), "'open' is not defined"),
        (problem(condition="tile & 1"), "BitAnd"),
        (problem(Language="Vulkan"), "Vulkan"),
        ({"results": []}, "'KernelSpecification' is missing"),
        ([], "not a T1 file"),
    ],
)
def test_what_cannot_be_converted_is_refused(ksweep, module, t1, words):
    ksweep.write("t1.json", json.dumps(t1))
    assert words in module("t1", "t1.json", status=2).stderr
    assert not (ksweep.folder / "made").exists()


def test_other_words_go_to_the_command(module):
    assert module("--version").stdout.startswith("ksweep")
    message = module("t4", "nowhere", status=2).stderr
    assert "nowhere" in message and message.count("error:") == 1
