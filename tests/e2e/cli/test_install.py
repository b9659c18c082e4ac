"""Each way to get ksweep runs a shipped experiment outside the checkout.

They start from a clone of the last commit, built without the CUDA Toolkit.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest
from driver import BINARY, ROOT, Results

QUICK = ["--set=n=1000", "--set=block=64", "--restarts=2", "--set=spacing=0", "--out=out"]
OUTSIDE_MAKE = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}


def call(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process


def assert_runs(ksweep, binary, experiments, *flags, **env):
    experiment = experiments / "vector-multiply.yaml"
    folder = ksweep.folder / "work"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    call(binary, "run", experiment, *QUICK, *flags, cwd=folder, env=ksweep.environment | env)
    results = Results(folder / "out", None)
    assert results.where(status="ok") and (results.folder / "report.html").exists()
    return results


def assert_installed(ksweep, prefix):
    assert_runs(ksweep, prefix / "bin/ksweep", prefix / "share/ksweep/experiments", "--backend=cpu")
    assert list(prefix.glob("share/man/man1/ksweep.1*"))
    assert (prefix / "share/bash-completion/completions/ksweep").exists()
    assert (prefix / "share/doc/ksweep/docs").is_dir()
    assert (prefix / "share/ksweep/schema").is_dir() == (ROOT / "schema").is_dir()


def assert_pip_installs(ksweep, clone, env):
    """The command runs Python functions in its own environment, which here has NumPy."""
    venv = ksweep.folder / "venv"
    call(sys.executable, "-m", "venv", "--system-site-packages", venv)
    call(venv / "bin/pip", "install", "--quiet", clone, env=env)
    program = "import ksweep; print(ksweep.EXPERIMENTS, end='')"
    experiments = venv / call(venv / "bin/python", "-c", program, cwd=venv).stdout
    assert_runs(ksweep, venv / "bin/ksweep", experiments, "--backend=cpu")
    words = ["run", experiments / "numpy-softmax.yaml", "--set=rows=8", "--restarts=1"]
    unset = ksweep.environment | {"KSWEEP_PYTHON": ""}
    assert "8 cases: 8 ok" in call(venv / "bin/ksweep", *words, cwd=venv, env=unset).stdout


def test_clone_install_tarball_and_package(ksweep):
    if not (ROOT / ".git").exists() or not shutil.which("dpkg-deb"):
        pytest.skip("needs a git checkout and dpkg-deb")
    clone, stage = ksweep.folder / "clone", ksweep.folder / "a stage"
    call("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone)
    make = ["make", "-C", clone, "CUDA_HOME=/absent", "CFLAGS=-O0", "DIST_SYSROOT="]
    places = [f"DESTDIR={stage}", "PREFIX=/opt/ksweep"]
    built = call(*make, *places, "install", "dist", "deb", env=OUTSIDE_MAKE)
    assert "without the CUDA backend" in built.stdout
    assert not call("git", "-C", clone, "status", "--porcelain").stdout

    results = assert_runs(ksweep, clone / "build/ksweep", clone / "experiments")
    assert "toolkit" in results.row(backend="cuda")["reason"]
    assert results.row(backend="opencl")["status"] == "ok"

    assert_pip_installs(ksweep, clone, OUTSIDE_MAKE | {"CUDA_HOME": "/absent", "CFLAGS": "-O0"})
    assert not call("git", "-C", clone, "status", "--porcelain").stdout

    (tarball,), (package,) = clone.glob("build/*.tar.gz"), clone.glob("build/*.deb")
    call("tar", "-xf", tarball, "-C", ksweep.folder)
    call("dpkg-deb", "--extract", package, ksweep.folder / "package")
    assert "libc6 (>= 2." in call("dpkg-deb", "--field", package, "Depends").stdout
    hidden = clone.rename(ksweep.folder / "hidden")
    assert_installed(ksweep, stage / "opt/ksweep")
    assert_installed(ksweep, ksweep.folder / tarball.name.removesuffix(".tar.gz"))
    assert_installed(ksweep, ksweep.folder / "package/usr")

    call("make", "-C", hidden, *places, "uninstall", env=OUTSIDE_MAKE)
    assert not [path for path in stage.rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", ["runner/base/dtype.o", "embedded.o", "build_id.o", "carried.o"])
def test_a_parallel_build_can_start_with_any_object(tmp_path, name):
    build = tmp_path / "build"
    variables = [f"BUILD={build}", f"CARRIED={BINARY}"]
    call("make", "-C", ROOT, *variables, build / name, env=OUTSIDE_MAKE)
    assert (build / name).stat().st_size


def test_the_binary_needs_neither_cuda_nor_opencl(ksweep):
    needed = call("objdump", "-p", BINARY).stdout
    assert all(
        re.match(r"lib[cm]\.|libdl|libpthread|ld-", x) for x in re.findall(r"NEEDED +(.*)", needed)
    )
    nothing = {"OCL_ICD_VENDORS": str(ksweep.folder), "CUDA_VISIBLE_DEVICES": ""}
    results = assert_runs(ksweep, BINARY, ROOT / "experiments", **nothing)
    assert {row["backend"] for row in results.where(status="skipped")} == {"cuda", "opencl"}


def options_by_command(ksweep):
    commands = re.findall(r"^  (\w+)  ", ksweep("--help").stdout, re.MULTILINE)
    return {x: re.findall(r"^  (--[\w-]+)", ksweep(x, "--help").stdout, re.M) for x in commands}


@pytest.mark.sanitized
def test_the_man_page_has_every_command_and_option(ksweep):
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    shown = call("groff", "-man", "-ww", "-Tascii", "-P-cbou", input=ksweep("manual").stdout)
    assert not shown.stderr
    sections = {text.split()[0]: text for text in shown.stdout.split("\n   ksweep ")[1:]}
    for command, options in options_by_command(ksweep).items():
        assert all(option in sections[command] for option in options if option != "--help")


@pytest.mark.sanitized
def test_completion(ksweep):
    script = ksweep("completion").stdout

    def offers(*words):
        ask = 'COMP_WORDS=(ksweep "$@"); COMP_CWORD=$#; _ksweep; echo "${COMPREPLY[@]}"'
        return sorted(call("bash", "-c", script + ask, "bash", *words).stdout.split())

    assert offers("re") == ["replay", "report", "resume"]
    assert offers("run", "--backend", "c") == ["cpu", "cuda"]
    assert offers("run", "exp") == []
    for command, options in options_by_command(ksweep).items():
        assert offers(command, "-") == sorted(options)
