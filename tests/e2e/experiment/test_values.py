"""A value reaches the kernel, and the results, as it was written."""

import json
import random

import numpy as np
import pytest

pytestmark = pytest.mark.sanitized

DTYPES = {"float": "f4", "double": "f8", "int64": "i8", "uint64": "u8"}
EDGES = {
    "float": ["-0.0", "0.0", "2.0", "inf", "-inf", "3.4028235e+38", "-3.4028235e+38", "1e-45"],
    "double": ["0.0", "-0.0", ".inf", "-.inf", "1.7976931348623157e308", "-1.0000000000000002"],
    "int64": ["-9223372036854775808", "9223372036854775807", "9007199254740993"],
    "uint64": ["0x9E3779B97F4A7C15", "18446744073709551615", "9223372036854775808"],
}


def bytes_of(text, type_name):
    is_real = DTYPES[type_name].startswith("f")
    number = float(text.replace(".inf", "inf")) if is_real else int(text, 0)
    return np.array(number, DTYPES[type_name]).tobytes()


def random_texts(seed, type_name):
    """Every pattern of bits is as likely as any other."""
    numbers = np.frombuffer(random.Random(seed).randbytes(96), DTYPES[type_name])
    return [str(number) for number in numbers if np.isfinite(number)]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("type_name", DTYPES)
def test_random_values_pass_from_the_file_to_the_kernel_and_the_journal(ksweep, type_name, seed):
    texts = EDGES[type_name] + random_texts(seed, type_name)
    ksweep.write(
        "copy.c",
        """
        #include <string.h>
        void copy(const T *constant, const T *computed, T scalar, unsigned char *bytes) {
            T all[] = {constant[0], computed[0], scalar};
            memcpy(bytes, all, sizeof all);
        }
        """,
    )
    for i, text in enumerate(texts):
        (ksweep.folder / f"{i}.raw").write_bytes(3 * bytes_of(text, type_name))
    ksweep.write(
        "test.yaml",
        f"""
        source: copy.c
        defines: {{T: {type_name}}}
        params:
          pair: [{", ".join(f"{{k: {i}, v: {text}}}" for i, text in enumerate(texts))}]
        buffers:
          constant: {{type: T, count: 1, init: v}}
          computed: {{type: T, count: 1, init: {{formula: v if i == 0 else 1}}}}
          bytes: {{type: uint8, count: 3 * sizeof(T), role: out, expected: $k.raw}}
        args: [constant, computed, T: v, bytes]
        cache: warm
        restarts: 1
        repetitions: 1
        """,
    )
    results = ksweep.run("test.yaml")
    assert [row["status"] for row in results.rows] == ["ok"] * len(texts)
    (results.folder / "results.csv").unlink()
    ksweep("resume", results.folder)
    exact = type_name.replace("float", "double")
    assert [bytes_of(row["v"], exact) for row in results.rows] == [
        bytes_of(text, exact) for text in texts
    ]


def test_a_define_keeps_its_value_and_its_kind(ksweep, backend):
    ksweep.write(
        "kinds.c",
        """
        #include "portable.h"
        KERNEL kinds(GLOBAL int *right) {
            int sized[WHOLE + ROUNDED];
            right[0] = 1 / DX == 0.5f && 1 / DERIVED == 0.25f && 1 / STEP == 1 / (float)STEP;
            right[1] = 1 / FROM_FLAG == 0.5f && LARGE * LARGE == 1e10f;
            right[2] = sizeof sized == 12 * sizeof(int) && 1 / WHOLE == 0;
            right[3] = 1 / ZERO < 0 && LOWEST < -3.4e38f && HIGHEST > 3.4e38f;
            right[3] &= !(NONE < 1) && !(NONE >= 1); // NVIDIA folds NONE != NONE to false
            right[4] = TOP >> 60 == 15 && BOTTOM < 0 && BOTTOM + 1 == -9223372036854775807;
            enum { inf = 1 };
            right[5] = NORM == 1;
        }
        """,
    )
    np.ones(6, "i4").tofile(ksweep.folder / "ones.raw")
    file = ksweep.experiment(
        """
        source: {cuda: kinds.c, opencl: kinds.c, cpu: kinds.c}
        params: {h: 2.0}
        defines:
          {DX: 2.0, DERIVED: h * 2, STEP: {from: 1.5, to: 2, step: 0.5}, LARGE: 1.0e5, WHOLE: 1e1,
           ROUNDED: floor(h), ZERO: -0.0, LOWEST: -inf, HIGHEST: inf, NONE: nan, TOP: 2^64 - 1,
           BOTTOM: -2^63, NORM: [l2, inf]}
        where: [NORM == inf, STEP == 2]
        flags: [-DFROM_FLAG=$h]
        buffers: {right: {type: int, count: 6, role: out, expected: ones.raw}}
        args: [right]
        launch: {items: 1, block: 1}
        reference: ~
        """
    )
    assert ksweep.run(file, *backend.flags).row()["status"] == "ok"


def test_both_zeros_are_cases_and_the_spelling_of_a_number_changes_no_hash(ksweep):
    def hashes(values):
        file = ksweep.experiment(f"source: twice.c\ndefines: {{V: {values}}}")
        return [row["case"] for row in ksweep.table("plan", file, "--csv")]

    assert hashes("[2.0, 1.0e5, -0.0]") == hashes("[2, 100000, 0]")
    negative, positive = hashes("[-0.0, 0.0]")
    assert [positive] == hashes("0") != [negative]


GROUPS = """
    __kernel void groups(__global int *owner) { owner[get_global_id(0)] = get_group_id(0); }
    __kernel void told(__global int *owner, int n, int width) { groups(owner); }
    """


@pytest.mark.backends("opencl")
def test_a_reference_gets_the_block_of_the_case(ksweep, backend):
    ksweep.write("groups.cl", GROUPS)
    ksweep.write(
        "groups.c",
        """
        void groups(int *owner, int n, int width) {
            for (int i = 0; i < n; i++)
                owner[i] = i / width;
        }
        """,
    )
    ksweep.write(
        "test.yaml",
        """
        source: groups.cl
        kernel: told
        buffers: {owner: {type: int, count: 256, role: out}}
        args: [owner, int: 256, int: block]
        launch: {items: 256, block: [16, 64]}
        reference: {source: groups.c, kernel: groups}
        variants:
          inherits:
          states:
            kernel: groups
            args: [owner]
            reference: {args: [owner, int: grid * block_x, int: block]}
        restarts: 1
        """,
    )
    results = ksweep.run("test.yaml", *backend.flags)
    assert [row["status"] for row in results.rows] == ["ok"] * 4
    records = map(json.loads, (results.folder / "journal.jsonl").read_text().splitlines())
    problems = [record["problem"] for record in records if record["record"] == "case"]
    assert problems[0] == problems[1] and problems[2] != problems[3]
