"""What ran is what is recorded: a run reads its own inputs/, and never mixes two builds."""

import shutil
import subprocess

import numpy as np
import pytest
from driver import Results
from lab import CPU, cut_short, measurements

SCALE = "KERNEL k(input in, output out, int n) { FOR_ITEMS(i, n) out[i] = FACTOR * in[i]; }\n"
K = "kernel: k\nrestarts: 2\nrepetitions: 2\n"
CALLER = """
void helper(const float *, float *, int);
void k(const float *in, float *out, int n) { helper(in, out, n); }
"""
HELPER = """
float factor(void);
void helper(const float *in, float *out, int n) { while (n--) out[n] = factor() * in[n]; }
"""
# Runs $SAVE when it is first called, as a user might in the middle of a run.
SAVING_REFERENCE = """
#include <stdlib.h>
void twice(const float *in, float *out, int n) {
    while (n--) out[n] = 2 * in[n];
    if (getenv("SAVE") && system(getenv("SAVE"))) abort();
}
"""
SAVING = "reference: {source: saving.c, kernel: twice}\n"


def everywhere(source):
    return f"source: {{cuda: {source}, opencl: {source}, cpu: {source}}}\n"


def build_libraries(ksweep, factor, folder="lib"):
    """libhelper.so links to libhelper.so.1, which loads its factor from a library beside it."""
    ksweep.write(f"{folder}/helper.c", HELPER)
    ksweep.write(f"{folder}/factor.c", f"float factor(void) {{ return {factor}; }}")
    script = """
        cc -shared -fPIC factor.c -o libfactor.so
        cc -shared -fPIC helper.c -o libhelper.so.1 -Wl,-soname,libhelper.so.1 \
            -L. -lfactor '-Wl,-rpath,$ORIGIN'
        ln -sf libhelper.so.1 libhelper.so"""
    subprocess.run(["sh", "-ec", script], cwd=ksweep.folder / folder, check=True)


def resume_without(ksweep, results, *names):
    """Moves the run, removes those originals, and measures its last restart again."""
    for name in names:
        shutil.rmtree(ksweep.folder / name)
    moved = results.folder.rename(ksweep.folder / "moved")
    cut_short(moved, 1)
    row = Results(moved, ksweep("resume", moved, env={"KSWEEP_CACHE": "/dev/null/none"})).row()
    return row["status"], row["restarts"]


@pytest.mark.sanitized
def test_inputs_hold_an_include_above_a_linked_folder(ksweep, backend):
    ksweep.write("real/common/factor.h", '#include "../../portable.h"\n#define FACTOR 2\n')
    ksweep.write("real/kernels/k.c", '#include "../common/factor.h"\n' + SCALE)
    ksweep.write("common/factor.h", "#error this is beside the link, not beside the source\n")
    (ksweep.folder / "kernels").symlink_to("real/kernels")
    results = ksweep.run(ksweep.experiment(K + everywhere("kernels/k.c")), *backend.flags)
    assert resume_without(ksweep, results, "real") == ("ok", "2")


@pytest.mark.parametrize(
    ("header", "name"), [("../far/factor.h", "NAME"), ("near/factor.h", "near/NAME.h")]
)
def test_inputs_hold_an_include_that_a_define_names(ksweep, backend, header, name):
    value = header if name == "NAME" else "factor"
    includes = f"""
#include "../portable.h"
#define QUOTE(name) #name
#define PATH(name) QUOTE(name)
#include PATH({name})
"""
    ksweep.write(f"src/{header}", "#define FACTOR 2\n")
    ksweep.write("src/k.c", includes + SCALE)
    path = ksweep.experiment(K + everywhere("src/k.c") + f"defines: {{NAME: \"'{value}'\"}}")
    results = ksweep.run(path, *backend.flags)
    assert resume_without(ksweep, results, "src") == ("ok", "2")


@pytest.mark.sanitized
@pytest.mark.parametrize("keys", ["flags: -L lib\nlibs: helper", "libs: lib/libhelper.so -Llib"])
def test_inputs_hold_a_private_library_and_what_it_loads(ksweep, keys):
    build_libraries(ksweep, 2)
    ksweep.write("k.c", CALLER)
    ksweep.write("saving.c", SAVING_REFERENCE)
    path = ksweep.experiment(f"{K}{SAVING}source: k.c\n{keys}")
    results = ksweep.run(path, env={"SAVE": f"rm -f {ksweep.folder}/lib/*"})
    assert results.row(status="ok", restarts=2)
    assert resume_without(ksweep, results, "lib") == ("ok", "2")


def test_two_builds_of_one_library_are_each_loaded(ksweep):
    build_libraries(ksweep, 2, "right")
    build_libraries(ksweep, 3, "wrong")
    ksweep.write("k.c", CALLER)
    path = ksweep.experiment(f"""{K}source: k.c
variants:
  ok: {{flags: -Lright, libs: helper}}
  wrong: {{flags: -Lwrong, libs: helper}}""")
    assert [row["status"] for row in ksweep.run(path, status=1).rows] == ["ok", "wrong"]


def test_a_library_at_an_absolute_path_must_stay_as_it_was(ksweep):
    build_libraries(ksweep, 2)
    ksweep.write("k.c", CALLER)
    path = ksweep.experiment(f"{K}source: k.c\nflags: -L{ksweep.folder}/lib\nlibs: helper")
    folder = ksweep.run(path).folder
    cut_short(folder, 1)
    with open(ksweep.folder / "lib/libhelper.so.1", "ab") as library:
        library.write(b"rebuilt")
    assert "libhelper.so has changed" in ksweep("resume", folder, status=3).stderr
    assert len(measurements(folder)) == 1


def data_experiment(ksweep, name):
    np.ones(1000, "f4").tofile(ksweep.folder / "in.bin")
    np.zeros(1000, "f4").tofile(ksweep.folder / "other.bin")
    ksweep.write("saving.c", SAVING_REFERENCE)
    buffers = f"""
buffers:
  src: {{type: float, count: n, init: {{file: {name}}}}}
  dst: {{type: float, count: n, role: out}}"""
    save = {"SAVE": f"cd {ksweep.folder} && cp other.bin in.bin"}
    return ksweep.experiment(f"source: twice.c\nrestarts: 2\n{SAVING}{buffers}"), save


def test_a_data_file_that_is_saved_during_a_run_changes_nothing(ksweep):
    path, save = data_experiment(ksweep, "in.bin")
    assert ksweep.run(path, env=save).row(status="ok", restarts=2)
    assert not np.fromfile(ksweep.folder / "in.bin", "f4").any()


def test_a_data_file_that_is_read_in_place_stops_the_run_if_it_is_saved(ksweep):
    path, save = data_experiment(ksweep, ksweep.folder / "in.bin")
    results = ksweep.run(path, env=save, status=3)
    assert "in.bin has changed" in results.process.stderr and results.row(status="pending")


def test_a_source_that_is_saved_during_a_run_changes_nothing(ksweep, backend):
    ksweep.write("factor.h", "#define FACTOR 2\n")
    ksweep.write("k.c", '#include "portable.h"\n#include "factor.h"\n' + SCALE)
    ksweep.write("saving.c", SAVING_REFERENCE)
    path = ksweep.experiment(K + SAVING + everywhere("k.c") + "compile_cache: false")
    save = {"SAVE": f"echo '#define FACTOR 3' >{ksweep.folder}/factor.h"}
    assert ksweep.run(path, *backend.flags, env=save).row(status="ok", restarts=2)
    assert "3" in (ksweep.folder / "factor.h").read_text()


@pytest.mark.parametrize("name", ["test.yaml", "portable.h"])
def test_run_with_resume_refuses_files_that_were_edited_since(ksweep, name):
    command = ["run", ksweep.experiment(), *CPU, "--out", "out", "--resume"]
    ksweep(*command)
    ksweep(*command)
    with open(ksweep.folder / name, "a") as file:
        file.write("\n")
    assert f"{name} has changed" in ksweep(*command, status=2).stderr


def wrapped_compiler(ksweep):
    """One that finds a header where ksweep does not look, as in /usr/local/include."""
    header = ksweep.write("system/factor.h", "#define FACTOR 2\n")
    ksweep.write("k.c", '#include "portable.h"\n#include <factor.h>\n' + SCALE)
    compiler = ksweep.write("wrapper", f'#!/bin/sh\nexec cc -isystem {header.parent} "$@"\n')
    compiler.chmod(0o755)
    ksweep.environment = ksweep.environment | {"CC": str(compiler)}
    return header


def test_resume_refuses_other_flags_in_cc_and_another_system_header(ksweep):
    header = wrapped_compiler(ksweep)
    flagged = {"CC": ksweep.environment["CC"] + " -fno-tree-vectorize"}
    results = ksweep.run(ksweep.experiment(K + "source: k.c"), env=flagged)
    assert "-fno-tree-vectorize" in results.provenance["tools"]["$CC"]
    cut_short(results.folder, 1)
    assert "-fno-tree-vectorize" in ksweep("resume", results.folder, status=3).stderr
    header.write_text("#define FACTOR (1 + 1)\n")
    assert "factor.h has changed" in ksweep("resume", results.folder, status=3, env=flagged).stderr
    assert len(measurements(results.folder)) == 1


def test_the_cache_sees_a_header_that_only_the_compiler_finds(ksweep):
    header = wrapped_compiler(ksweep)
    path = ksweep.experiment("kernel: k\nsource: k.c")
    assert ksweep.run(path).row(status="ok")
    header.write_text("#define FACTOR 3\n")
    assert ksweep.run(path, status=1).row(status="wrong")


def test_merge_refuses_shards_of_two_builds(ksweep):
    header = wrapped_compiler(ksweep)
    path = ksweep.experiment("kernel: k\nsource: k.c\nparams: {n: [1, 2, 3, 4]}")
    first = ksweep.run(path, "--shard", "1/2").folder

    def refusal(**env):
        second = ksweep.run(path, "--shard", "2/2", env=env).folder
        return ksweep("merge", first, second, "--out", "merged", status=2).stderr

    assert "different compilers" in refusal(CC=ksweep.environment["CC"] + " -fno-inline")
    header.write_text("#define FACTOR (1 + 1)\n")
    assert "factor.h" in refusal()


def test_merge_gathers_the_files_that_each_shard_found(ksweep):
    includes = '#include "portable.h"\n#define QUOTE(x) #x\n#define PATH(x) QUOTE(x)\n'
    ksweep.write("k.c", includes + "#include PATH(parts/PART/factor.h)\n" + SCALE)
    for part in range(8):
        ksweep.write(f"parts/{part}/factor.h", f"#define FACTOR 2 // {part}\n")
    path = ksweep.experiment("kernel: k\nsource: k.c\ndefines: {PART: {from: 0, to: 7}}")
    shards = [ksweep.run(path, "--shard", f"{number}/2") for number in (1, 2)]
    assert shards[0].provenance["sources"] != shards[1].provenance["sources"]
    ksweep("merge", *(each.folder for each in shards), "--out", "merged")
    assert len(list(ksweep.folder.glob("merged/inputs/parts/*/factor.h"))) == 8


def test_a_repeated_line_of_the_journal_counts_once(ksweep):
    results = ksweep.run(ksweep.experiment("restarts: 2"), *CPU)
    before, journal = results.rows, results.folder / "journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines + [each for each in lines if '"measurement"' in each]))
    ksweep("report", results.folder)
    assert results.rows == before


def test_resume_refuses_a_file_that_was_replaced_by_another_of_the_run(ksweep):
    old, new = ksweep.write("old/x.raw", "aaaa"), ksweep.write("new/x.raw", "bbbb")
    ksweep.write("k.c", "void k(const int *a, const int *b) {}")
    text = f"""
        source: k.c
        buffers:
          a: {{type: int, count: 1, init: {{file: {old}}}}}
          b: {{type: int, count: 1, init: {{file: {new}}}}}
        args: [a, b]
        restarts: 1
    """
    folder = ksweep.run(ksweep.write("e.yaml", text)).folder
    ksweep("resume", folder)
    old.write_bytes(new.read_bytes())
    assert f"{old} has changed" in ksweep("resume", folder, status=2).stderr
