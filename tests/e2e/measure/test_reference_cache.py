"""References' outputs are kept between runs, and never outlive what they depend on."""

import numpy as np
import pytest
from lab import CPU
from stand_ins import build_library

REFERENCE = """
#include <stdio.h>
#include <stdlib.h>
#include "factor.h"
void twice(const float *src, float *dst, int n) {
    FILE *log = fopen("%s", "a");
    fputc('.', log);
    fclose(log);
    for (int i = 0; i < n; i++)
        dst[i] = %s * src[i];
}
"""


@pytest.fixture
def ksweep(ksweep):
    ksweep.environment = ksweep.environment | {"KSWEEP_CACHE": str(ksweep.folder / "cache")}
    return ksweep


def experiment(ksweep, factor="FACTOR", more="", n=4000):
    ksweep.write("factor.h", "#ifndef FACTOR\n#define FACTOR 2\n#endif\n")
    ksweep.write("ref.c", REFERENCE % (ksweep.folder / "log", factor))
    reference = "reference: {source: ref.c, kernel: twice, args: [src, dst, int: n]}"
    return ksweep.experiment(f"source: twice.c\nparams: {{n: {n}}}\n{reference}\n{more}")


def calls(ksweep, path, *flags, **options):
    """How often a run calls the reference."""
    ksweep.write("log", "")
    ksweep.run(path, *CPU, *flags, **options)
    return len((ksweep.folder / "log").read_text())


def edit_kernel(ksweep, old="KERNEL", new="/* edited */ KERNEL"):
    ksweep.write("twice.c", (ksweep.folder / "twice.c").read_text().replace(old, new))


@pytest.mark.sanitized
def test_an_edited_kernel_is_checked_without_running_the_reference(ksweep):
    path = experiment(ksweep)
    assert calls(ksweep, path) > 0
    edit_kernel(ksweep)
    assert calls(ksweep, path) == 0
    edit_kernel(ksweep, "n);", "n - 1);")
    ksweep.run(path, *CPU, status=1)


def test_answers_that_would_fit_in_a_source_change_with_it(ksweep):
    path = experiment(ksweep, n=4)
    assert calls(ksweep, path) > calls(ksweep, path) == 0
    edit_kernel(ksweep)
    assert calls(ksweep, path) > 0


@pytest.mark.parametrize("change", ["header", "flags", "seed", "size", "damage", "off"])
def test_a_change_runs_the_reference_again(ksweep, change):
    path = experiment(ksweep)
    calls(ksweep, path)
    options = {"seed": {"seed": 2}, "size": {"n": 4001}, "off": {"compile_cache": "false"}}.get(
        change, {}
    )
    if change == "header":
        ksweep.write("factor.h", "#define FACTOR 3\n")
    if change == "flags":
        options["env"] = {"CC": "cc -DFACTOR=3"}
    for entry in (ksweep.folder / "cache").iterdir() if change == "damage" else []:
        if entry.stat().st_size == 4 * 4000:
            entry.write_bytes(bytes(4 * 4000))
    assert calls(ksweep, path, status=int(change in ("header", "flags")), **options) > 0


def test_a_changed_data_file_runs_the_reference_again(ksweep):
    buffers = "buffers: {src: {init: {file: x.npy}}, dst: {type: float, count: n, role: out}}"
    for value in (1, 2):
        np.save(ksweep.folder / "x.npy", np.arange(4000, dtype="f4") * value)
        assert calls(ksweep, experiment(ksweep, more=buffers)) > 0


def test_a_reference_that_reads_the_environment_depends_on_it(ksweep):
    path = experiment(ksweep, 'atoi(getenv("SCALE"))')
    ksweep.run(path, *CPU, env={"SCALE": "2"})
    ksweep.run(path, *CPU, env={"SCALE": "3"}, status=1)


def test_a_reference_that_reads_a_file_is_not_kept(ksweep):
    read = f'({{ FILE *f = fopen("{ksweep.folder}/scale", "r"); int c = fgetc(f); fclose(f); c; }})'
    path = experiment(ksweep, f"({read} - '0')", n=40)
    for scale, status in [("2", 0), ("3", 1)]:
        ksweep.write("scale", scale)
        ksweep.run(path, *CPU, status=status)


def test_a_reference_that_links_a_library_by_its_flags_is_not_kept(ksweep):
    for scale in "23":
        source = ksweep.write("scale.c", f"int stretch(void) {{ return {scale}; }}")
        build_library(ksweep.folder / scale / "libscale.so", source)
    path = experiment(ksweep, "({ int stretch(void); stretch(); })", n=40)
    flags = f"flags: [-Xlinker, --no-as-needed, -L{ksweep.folder}/2, -lscale], kernel:"
    ksweep.write(path, (ksweep.folder / path).read_text().replace("kernel:", flags, 1))
    for scale, status in [("2", 0), ("3", 1)]:
        ksweep.run(path, *CPU, status=status, env={"LD_LIBRARY_PATH": f"{ksweep.folder}/{scale}"})
