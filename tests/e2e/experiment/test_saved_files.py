"""Sources and data as people save them give what clean ones give, or an error with the cause."""

import codecs
import io
import re
import shutil

import numpy as np
import pytest
from driver import Results

FORMS = {
    "mark": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "mark_mac": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r").encode(),
    "unix": lambda text: text.encode(),
    "mac": lambda text: text.replace("\n", "\r").encode("mac-roman"),
    "dos": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}
KERNELS = {
    "cpu": (".c", "void k(float *out) { out[0] = SUM; }"),
    "opencl": (".cl", "kernel void k(global float *out) { out[0] = SUM; }"),
    "cuda": (".cu", "__global__ void k(float *out) { out[0] = SUM; }"),
}
FOLDER = "mes données (é)"


def write_project(folder, backend):
    """One source in each form, each of which includes a header in each form."""
    suffix, kernel = KERNELS[backend]
    (folder / "src").mkdir(parents=True)
    (folder / "far away").mkdir()
    includes = "".join(f'#include "{form}.h"\n' for form in FORMS)
    for position, (form, save) in enumerate(FORMS.items()):
        header = f"// é\n#define {form.upper()} \\\n {2**position}\n"
        (folder / ("far away" if position % 2 else "src") / f"{form}.h").write_bytes(save(header))
        source = f"{includes}// é\n#define SUM \\\n {' + '.join(FORMS).upper()}\n{kernel}\n"
        (folder / f"src/{form}{suffix}").write_bytes(save(source))
    np.save(folder / "somme é.npy", np.array([31], ">f4"))
    (folder / "é.yaml").write_text(
        f"""
        source: src/$form{suffix}
        kernel: k
        flags: [-I, far away]
        params: {{form: [{", ".join(FORMS)}]}}
        buffers: {{out: {{type: float, count: 1, role: out, expected: somme é.npy}}}}
        args: [out]
        launch: {{items: 1, block: 1}}
        restarts: 1
        cache: warm""",
        encoding="utf-8",
    )
    return folder / "é.yaml"


def test_sources_and_includes_in_any_form_run_and_resume(ksweep, backend):
    path = write_project(ksweep.folder / FOLDER, backend.name)
    first = ksweep.run(path, *backend.flags, env={"LC_ALL": "C"})
    assert {row["form"]: row["status"] for row in first.rows} == dict.fromkeys(FORMS, "ok")

    shutil.rmtree(path.parent)
    moved = first.folder.rename(path.parent)
    lines = (moved / "journal.jsonl").read_text().splitlines(keepends=True)
    (moved / "journal.jsonl").write_text("".join(x for x in lines if '"measurement"' not in x))
    resumed = Results(moved, ksweep("resume", FOLDER))
    assert [row["status"] for row in resumed.rows] == ["ok"] * len(FORMS)


def test_nvrtc_compiles_them_too(ksweep):
    path = write_project(ksweep.folder / FOLDER, "cuda")
    (path.parent / "dos.h").write_text("#error this one is not beside the source\n")
    process = ksweep("plan", path, "--set=compiler=nvrtc", "--compile=sm_90", status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.sanitized
@pytest.mark.parametrize("form", ["mark", "mac"])
def test_an_error_in_an_include_names_its_own_file_and_line(ksweep, form):
    (ksweep.folder / "h.h").write_bytes(FORMS[form]("\n\n#error here\n"))
    ksweep.write("k.c", '#include "h.h"\nvoid k(void) {}\n')
    results = ksweep.run(ksweep.write("e.yaml", "source: k.c"), status=1)
    assert re.match(r"(.*/)?h\.h:3:", results.row()["reason"])


def test_openmp_is_seen_after_a_mark(ksweep):
    source = "#ifndef _OPENMP\n#error it would run on one thread\n#endif\nvoid k(void) {}\n"
    (ksweep.folder / "k.c").write_bytes(FORMS["mark"](source))
    results = ksweep.run(ksweep.write("e.yaml", "source: k.c"), restarts=1)
    assert results.row()["status"] == "unverified"


def write_includer(ksweep, backend, encoding, condition=1):
    """An experiment whose source includes a header in this encoding, if the condition holds."""
    suffix, kernel = KERNELS[backend]
    (ksweep.folder / "sum.h").write_bytes("#define SUM 1\r\n".encode(encoding))
    ksweep.write(
        f"k{suffix}", f'#if {condition}\n#include "sum.h"\n#else\n#define SUM 1\n#endif\n{kernel}\n'
    )
    return ksweep.write(
        "e.yaml",
        f"""
        source: k{suffix}
        buffers: {{out: {{type: float, count: 1, role: out}}}}
        args: [out]
        launch: {{items: 1, block: 1}}
        restarts: 1""",
    )


@pytest.mark.sanitized
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_a_utf16_source_is_refused_with_the_remedy(ksweep, encoding):
    (ksweep.folder / "k.c").write_bytes("void k(void) {}\n".encode(encoding))
    errors = ksweep("plan", ksweep.write("e.yaml", "source: k.c"), status=2).stderr
    assert "k.c is not" in errors and "save it as UTF-8" in errors


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_a_utf16_header_is_named_with_the_remedy(ksweep, backend, encoding):
    row = ksweep.run(write_includer(ksweep, backend.name, encoding), *backend.flags, status=1).row()
    assert row["status"] == "compile_error"
    assert "sum.h is not UTF-8 text; save it as UTF-8" in row["reason"]


@pytest.mark.parametrize("compiler", ["nvcc", "nvrtc"])
def test_cuda_compilers_name_a_utf16_header_too(ksweep, compiler):
    path = write_includer(ksweep, "cuda", "utf-16")
    process = ksweep("plan", path, f"--set=compiler={compiler}", "--compile=sm_90", status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert "sum.h is not UTF-8 text; save it as UTF-8" in process.stdout + process.stderr


def test_a_utf16_header_that_is_never_included_does_no_harm(ksweep):
    path = write_includer(ksweep, "cpu", "utf-16", condition=0)
    assert ksweep.run(path).row()["status"] == "unverified"


def test_a_missing_library_is_known_in_any_language(ksweep):
    ksweep.write("k.c", "void k(void) {}\n")
    path = ksweep.write("e.yaml", "{source: k.c, libs: [absent]}")
    row = ksweep.run(path, status=3, env={"LC_ALL": "C.UTF-8", "LANGUAGE": "fr"}).row()
    assert row["status"] == "skipped" and "No such file" in row["reason"]


def saved(array, save=np.save):
    stream = io.BytesIO()
    save(stream, array)
    return stream.getvalue()


FLOATS = saved(np.zeros(4, "f4"))


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "name, contents, message",
    [
        ("k.c", b"void k(float *x) {\n\0}\n", "k.c is not text"),
        ("x.csv", b"0.5\n" * 4, "numpy.save"),
        ("x.npz", saved(np.zeros(4, "f4"), np.savez), "numpy.save"),
        ("x.NPY", b"0.5\n" * 4, "not a .npy file"),
        ("x.npy", saved(np.zeros(4)), "holds double"),
        ("x.npy", saved(np.zeros(2, "c8")), "holds complex64"),
        ("x.npy", saved(np.zeros(5, "f4")), "holds 5 elements"),
        ("x.npy", saved(np.zeros(4, [("shape", "f4")])), "no plain array"),
        ("x.npy", saved(np.array([{}])), "no plain array"),
        ("x.npy", FLOATS[:-1], "does not match"),
        ("x.npy", FLOATS * 2, "does not match"),
        ("x.npy", FLOATS[:40], "cut short"),
        ("x.npy", FLOATS.replace(b"NUMPY\1", b"NUMPY\4"), "version 4"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(ksweep, name, contents, message):
    ksweep.write("k.c", "void k(float *x) {}\n")
    (ksweep.folder / name).write_bytes(contents)
    init = "0" if name == "k.c" else f"{{file: {name}}}"
    text = f"source: k.c\nargs: [x]\nbuffers: {{x: {{type: float, count: 4, init: {init}}}}}"
    errors = ksweep("plan", ksweep.write("e.yaml", text), status=2).stderr
    assert "e.yaml:" in errors and message in errors
