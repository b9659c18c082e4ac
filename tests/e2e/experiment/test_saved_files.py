"""Sources and data as people save them give what clean ones give, or an error with the cause."""

import codecs
import io
import shutil

import numpy as np
import pytest
from driver import Results

FORMS = {
    "mark": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16be": lambda text: text.encode("utf-16-be"),
    "mac": lambda text: text.replace("\n", "\r").encode("mac-roman"),
    "dos": lambda text: text.replace("\n", " \t\r\n").encode("cp1252") + b"\x1a",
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
def test_an_error_in_a_converted_include_names_its_own_file_and_line(ksweep):
    (ksweep.folder / "h.h").write_bytes(FORMS["utf16"]("\n\n#error here\n"))
    ksweep.write("k.c", '#include "h.h"\nvoid k(void) {}\n')
    results = ksweep.run(ksweep.write("e.yaml", "source: k.c"), status=1)
    assert results.row()["reason"].startswith(f"{ksweep.folder}/h.h:3:")


def test_openmp_is_seen_in_utf16(ksweep):
    source = "#ifndef _OPENMP\n#error it would run on one thread\n#endif\nvoid k(void) {}\n"
    (ksweep.folder / "k.c").write_bytes(FORMS["utf16"](source))
    results = ksweep.run(ksweep.write("e.yaml", "source: k.c"), restarts=1)
    assert results.row()["status"] == "unverified"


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
        ("x.npy", saved(np.zeros(2, "c8")), "holds c8"),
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
