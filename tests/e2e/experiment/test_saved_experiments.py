"""An experiment as people save and type it gives the clean file's cases, or a located error."""

import codecs
import re
import shutil

import pytest
import test_errors

pytestmark = pytest.mark.sanitized

CLEAN = """\
title: Café “au lait” – n = $n
source: [twice.cl, twice.c]
kernel: twice
backend: [opencl, cpu]
compiler: auto
cache: [cold, warm]
timer: host
compile_cache: true
isolate: case
timeout: 30s
params:
  n: 1000000
  T: [float, double]
  memory: [global, pinned]
  U: int32
  fast: true
  elsewhere: pinned
defines:
  OUTPUT: float
  CHECKED: [true, false]
buffers:
  src: {type: T, count: n, init: random, placement: memory}
  aux: {type: unsigned int, count: 16, role: scratch, init: 0, placement: elsewhere}
  dst: {type: OUTPUT, count: n, role: inout, init: nan}
args: [src, aux, dst, U: n, int: fast, local: 64]
launch: {items: n, block: [64, 128]}
where:
  - backend == opencl or cache == cold
  - T == float or CHECKED == true
"""
FIXED_WORDS = (
    "opencl cpu auto cold warm host true false case float double global pinned int32 random "
    "unsigned int scratch inout nan local"
)


def respelled(change):
    pattern = r"\b(" + "|".join(FIXED_WORDS.split()) + r")\b"
    return re.sub(pattern, lambda word: change(word[0]), CLEAN).encode()


FORMS = {
    "mark and CRLF": codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "trailing spaces": CLEAN.replace("\n", "  \t\n").rstrip().encode(),
    "document marks": f"%YAML 1.1\n---\n{CLEAN}...\n".encode(),
    "quoted numbers": re.sub(r"(?<=[ \[])(\d+)(?=[,\]}\n])", r'"\1"', CLEAN).encode(),
    "other numbers": CLEAN.replace("1000000", "1E6").replace("64, 128", "0X40,128.0").encode(),
    "upper case": respelled(str.upper).replace(b"30s", b"30 S"),
    "capitals": respelled(str.capitalize),
}


@pytest.fixture
def clean_cases(ksweep):
    ksweep.experiment()
    cases = ksweep("plan", ksweep.write("test.yaml", CLEAN), "--csv").stdout
    assert len(cases.splitlines()) == 1 + 24 + 3
    return cases


def test_every_form_gives_the_same_cases(ksweep, clean_cases):
    for name, saved in FORMS.items():
        assert saved != CLEAN.encode()
        (ksweep.folder / "test.yaml").write_bytes(saved)
        assert ksweep("plan", "test.yaml", "--csv").stdout == clean_cases, name


def test_another_folder_and_locale(ksweep, clean_cases):
    folder = ksweep.folder / "mes expériences"
    folder.mkdir()
    for suffix in ("c", "cl"):
        shutil.move(ksweep.folder / f"twice.{suffix}", folder / f"deux fois é.{suffix}")
    (folder / "é 1.yaml").write_text(CLEAN.replace("twice.", "deux fois é."), encoding="utf-8")
    german = {"LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}
    assert ksweep("plan", "mes expériences/é 1.yaml", "--csv", env=german).stdout == clean_cases


def test_fixed_words_on_the_command_line(ksweep, clean_cases):
    def cases(change):
        backend, types, cache, place = map(change, ["opencl", "double", "dirty", "pinned"])
        sets = [f"T={types}", f"cache={cache}", f"aux_placement={place}", f"U={change('uint')}"]
        flags = [word for setting in sets for word in ("--set", setting)]
        only = f"memory == {place} and CHECKED == {change('true')}"
        return ksweep.table(
            "plan", "test.yaml", "--csv", "--backend", backend, "--only", only, *flags
        )

    assert cases(str.upper) == cases(str.lower) and len(cases(str.lower)) == 2


def test_a_users_own_words_keep_their_case(ksweep):
    path = ksweep.experiment("defines: {MODE: [FLOAT, Rows, rows]}\nwhere: MODE != rows")
    rows = ksweep.table("plan", path, "--csv", "--backend", "cpu")
    assert [row["MODE"] for row in rows] == ["FLOAT", "Rows"]


def test_a_file_in_utf16_is_run_and_kept_as_it_is(ksweep):
    path = ksweep.folder / ksweep.experiment("title: Café\nplots: []")
    path.write_bytes(path.read_text(encoding="utf-8").encode("utf-16"))
    results = ksweep.run(path, "--backend", "cpu")
    assert results.row()["status"] == "ok" and "Café" in results.process.stdout
    assert (results.folder / "inputs/test.yaml").read_bytes() == path.read_bytes()


# The text, with » before the place of the error, and a pattern for the message and hint.
AMBIGUOUS = [
    ("params:\n  n: »1,000,000", "comma.*write 1_000_000"),
    ("params:\n  n: »1 000 000", "space.*write 1_000_000"),
    ("params: {n: »1,000,000}", "write 1_000_000"),
    ("params: {n: [»1,000,000]}", "write 1_000_000"),
    ("params: {n: [500, »1,500]}", "write 1_500 or 1.500"),
    ("params: {n: {from: 1, to: »2,000}}", "write 2_000"),
    ("repetitions: »1,000", "write 1_000"),
    ("params:\n  n: 9\n  x: »0,5", "write 0.5, with a decimal point"),
    ("args: [src, dst, float: »0,5]", "write 0.5"),
    ("spacing: »0,5s", "write 0.5s"),
    ("precision: »2,5%", "write 2.5%"),
    ("defines: {MODE: »FLOAT}", r"write float, or \[FLOAT\]"),
    ("params: {n: »010}", "octal"),
    ("seed: »010", "octal"),
    ("params:\n»\tn: 1", "tab.*spaces"),
    ("kernel: »“twice”", "“.*201C.*quote.*type the ASCII"),
    ("title: »‘A: b’", "2018.*quote"),
    ("where:\n  - backend == »‘cpu’", "2018.*quote"),
    ("flags: -g »–O2", "2013.*dash"),
    ("params:\n  n: 2 »× 3", "×.*00D7"),
    ("params:\n»\u00a0\u00a0n: 1", "00A0.*space"),
    ("title:»\u00a0x\nseed: 1", "00A0.*space"),
    ("seed: 1\ntitle:»\u00a0x", "00A0.*space"),
    ("params:\n  n:»\u00a01", "00A0.*space"),
    ("params:\n  n: 2»\u00a0* 3", "00A0.*space"),
    ("seed»\u200b: 1", "200B.*invisible.*delete"),
    ("seed: 1\ntitle»： x\nwarmup: 1", "FF1A"),
    ("title: é – x»: y", "quote text"),
    ("title: x\n»---\ntitle: y", "second YAML document"),
    ("»```yaml\ntitle: x", "Markdown"),
    ('source: "kernels»\\main.c"', "paths with /"),
]


@pytest.mark.parametrize(("marked", "pattern"), AMBIGUOUS, ids=ascii)
def test_what_is_ambiguous_is_refused(ksweep, marked, pattern):
    test_errors.test_a_mistake_is_located_and_explained(ksweep, marked, pattern)


@pytest.mark.parametrize("letter", "éü’")
def test_bytes_of_another_encoding(ksweep, letter):
    (ksweep.folder / "old.yaml").write_bytes(
        f"seed: 1\r\ntitle: caf{letter} x\r\n".encode("cp1252")
    )
    message = ksweep("plan", "old.yaml", status=2).stderr
    assert re.match(r"(?s)old.yaml:2:11: error: .*save the file as UTF-8", message), message


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_is_refused(ksweep, encoding):
    (ksweep.folder / "old.yaml").write_bytes("seed: 1\n".encode(encoding))
    assert "save the file as UTF-8" in ksweep("plan", "old.yaml", status=2).stderr


def test_an_error_in_utf16_is_located(ksweep):
    (ksweep.folder / "old.yaml").write_bytes("seed: 1\r\ntitel: x\r\n".encode("utf-16"))
    message = ksweep("plan", "old.yaml", status=2).stderr
    assert "old.yaml:2:1: error: unknown key 'titel'\n  did you mean 'title'?" in message


@pytest.mark.parametrize("title", ["«a»", "– a –", "≥ 2 × a\u00a0b", "速度：高"])
def test_a_title_may_have_any_character(ksweep, title):
    path = ksweep.experiment(f"title: {title}")
    assert ksweep("plan", path, "--count", "--backend", "cpu").stdout == "1\n"


def test_a_comma_in_a_number_on_the_command_line(ksweep):
    path = ksweep.experiment()
    assert "1_000_000" in ksweep("plan", path, "--set", "n=1,000,000", status=2).stderr
    assert ksweep("plan", path, "--count", "--backend", "cpu", "--set", "n=1,128").stdout == "2\n"
