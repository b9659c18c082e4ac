"""The machine's trouble is not the kernel's fault, and ksweep deletes only what it made."""

import os
import resource
import signal
import subprocess
import time

import pytest
from driver import BINARY, DEADLINE_S, Results, wait_until
from lab import CPU, measurements, processes_of, with_own_mounts

pytestmark = pytest.mark.sanitized


def statuses(ksweep, name="out"):
    return [row["status"] for row in Results(ksweep.folder / name, None).rows]


def run_with(ksweep, prepare, *args):
    """Calls `prepare` in the new process, before it becomes ksweep."""
    return subprocess.run(
        [BINARY, "run", *args, "--out", "out"],
        cwd=ksweep.folder,
        env=ksweep.environment,
        preexec_fn=prepare,
        capture_output=True,
        text=True,
        timeout=DEADLINE_S,
    )


@pytest.mark.parametrize("closed", [[1], [2], [0, 1, 2]], ids=str)
def test_closed_streams_damage_nothing(ksweep, closed):
    process = run_with(ksweep, lambda: list(map(os.close, closed)), ksweep.experiment(), *CPU)
    assert process.returncode == 0
    ksweep("report", "out")
    assert statuses(ksweep) == ["ok"]


def test_a_caller_that_ignores_its_children_changes_nothing(ksweep):
    def ignore():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    assert run_with(ksweep, ignore, ksweep.experiment(), *CPU).returncode == 0
    assert statuses(ksweep) == ["ok"]


def test_a_compiler_that_cannot_start_leaves_its_cases_pending(ksweep):
    compiler = ksweep.write("cc", "#!/bin/sh\necho no licence server >&2\nexit 1\n")
    compiler.chmod(0o755)
    run = ksweep.run(ksweep.experiment(), *CPU, env={"CC": str(compiler)}, status=3)
    assert run.row()["status"] == "pending" and "no licence server" in run.process.stderr
    ksweep("resume", run.folder)
    assert statuses(ksweep, run.folder) == ["ok"]


def test_a_driver_that_does_not_load_is_not_called_absent(ksweep):
    library = ksweep.write("lib/libOpenCL.so.1", "")
    output = ksweep("devices", env={"LD_LIBRARY_PATH": str(library.parent)}).stdout
    assert "libOpenCL.so.1 does not load" in output and "file too short" in output


@pytest.mark.parametrize(
    "mistake", ['#include "uses too much.h"', 'asm(".error \\"cannot find -lm\\"");']
)
def test_the_words_of_a_fatal_error_decide_nothing(ksweep, mistake):
    ksweep.write("k.c", f'{mistake}\n#include "twice.c"\n')
    run = ksweep.run(ksweep.experiment("source: k.c\nkernel: twice"), *CPU, status=1)
    assert run.row()["status"] == "compile_error"


def test_only_ksweeps_own_files_are_removed(ksweep):
    folder = ksweep.run(ksweep.experiment(), *CPU).folder
    names = ["scratch-backup/notes", "scratch-0123abcd-0123abcd/notes", "../scratch-linked/notes"]
    names += ["notes.v1.draft-2.tmp", "logs/notes.v1.draft-2.tmp"]
    kept = [ksweep.write(folder / name, "mine") for name in names]
    (folder / "scratch").symlink_to(ksweep.folder / "scratch-linked")
    ksweep("resume", folder)
    assert all(path.exists() for path in [*kept, folder / "scratch/notes"])


def test_trimming_the_cache_spares_the_users_files(ksweep):
    kept = ksweep.write("cache/0123456789abcdef.bin.mine", "mine")
    env = {"KSWEEP_CACHE": str(kept.parent), "KSWEEP_CACHE_SIZE": "0"}
    ksweep.run(ksweep.experiment(), *CPU, env=env)
    assert list(kept.parent.iterdir()) == [kept]


@pytest.mark.parametrize("words", ["File too large", "No space left on device"])
def test_the_words_of_a_compile_error_decide_nothing(ksweep, words):
    ksweep.write("picky.c", f'#if TILE > 4\n#error {words}\n#endif\n#include "twice.c"\n')
    path = ksweep.experiment("source: picky.c\nkernel: twice\ndefines: {TILE: [4, 8]}")
    assert [row["status"] for row in ksweep.run(path, status=1).rows] == ["ok", "compile_error"]


def held_processes(hold):
    return hold.read_text().split()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGUSR1, signal.SIGSTOP])
@pytest.mark.parametrize("role", ["kernel", "reference"])
def test_a_worker_that_is_signalled_once_is_replaced(ksweep, role, how):
    text = {
        "kernel": "source: spy.c\nkernel: held\ntimeout: 2s",
        "reference": "reference: {source: spy.c, kernel: held}\ntimeout: 200ms",
    }
    hold = ksweep.write("hold", "")
    path = ksweep.experiment(text[role])
    with ksweep.started("run", path, *CPU, "--out", "out", env={"SPY": str(hold)}) as process:
        wait_until(hold.read_text)
        os.kill(int(hold.read_text()), how)
        wait_until(lambda: len(held_processes(hold)) > 1 or process.poll() is not None)
        hold.unlink()
        assert process.wait() == 0
    assert statuses(ksweep) == ["ok"]


def test_a_worker_that_another_program_always_ends_leaves_its_case_pending(ksweep):
    hold = ksweep.write("hold", "")
    path = ksweep.experiment("source: spy.c\nkernel: held")
    with ksweep.started("run", path, "--out", "out", env={"SPY": str(hold)}) as process:
        for attempt in range(3):
            wait_until(lambda n=attempt: len(held_processes(hold)) > n)
            os.kill(int(held_processes(hold)[attempt]), signal.SIGTERM)
        assert "SIGTERM" in process.communicate()[1] and process.returncode == 3
    assert statuses(ksweep) == ["pending"]
    ksweep("resume", "out")
    assert statuses(ksweep) == ["ok"]


@pytest.mark.parametrize(("kills", "status"), [(1, 0), (3, 3)])
def test_a_killed_observer_leaves_no_gap(ksweep, kills, status):
    ksweep.write(
        "observed.c",
        f"""
        #include "spy.c"
        #include <signal.h>
        void observed(input in, output out, int n) {{
            if (getenv("SPY") && restart_number() <= {kills})
                raise(SIGKILL);
            double_all(in, out, n);
        }}
        """,
    )
    folder = ksweep.run(ksweep.experiment("source: observed.c\nobserve: [page_faults]")).folder
    journal, count = folder / "journal.jsonl", ksweep.folder / "count"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(line for line in lines if '"observation"' not in line))
    ksweep("resume", folder, env={"SPY": str(count)}, status=status)
    ksweep("resume", folder, env={"SPY": str(count)})
    assert count.exists()
    assert '"observation"' in journal.read_text()
    assert "could not be observed" not in journal.read_text()


def test_a_job_that_is_stopped_for_longer_than_the_timeout_goes_on(ksweep):
    hold = ksweep.write("hold", "")
    path = ksweep.experiment("source: spy.c\nkernel: held\ntimeout: 2s")
    with ksweep.started("run", path, "--out", "out", env={"SPY": str(hold)}) as process:
        wait_until(hold.read_text)
        job = processes_of(ksweep)
        for member in job:
            os.kill(member, signal.SIGSTOP)
        time.sleep(2.2)
        hold.unlink()
        for member in reversed(job):
            os.kill(member, signal.SIGCONT)
        assert process.wait() == 0
    assert statuses(ksweep) == ["ok"]


def with_compiler(ksweep, when, action, text=""):
    """Its variant `hit` has a compiler that does the action while the file `trouble` exists."""
    trouble = ksweep.write("trouble", "")
    script = f"""
        #!/bin/sh
        case "$*" in *{when}*) if [ -e {trouble} ]; then {action.format(trouble)}; fi;; esac
        exec cc "$@"
        """
    ksweep.write("compiler", script).chmod(0o755)
    variants = f"variants: {{hit: {{compiler: {ksweep.folder / 'compiler'}}}, spared: }}"
    return ksweep.experiment(f"source: twice.c\n{variants}\n{text}")


@pytest.mark.parametrize("death", ["kill -KILL $$", "kill -KILL $PPID", "exit 1"])
def test_a_compiler_that_is_killed_once_is_run_again(ksweep, death):
    """A driver whose child was killed only exits with 1."""
    path = with_compiler(ksweep, "-shared", "rm {}; " + death)
    assert [row["status"] for row in ksweep.run(path).rows] == ["ok", "ok"]
    assert not (ksweep.folder / "trouble").exists()


@pytest.mark.parametrize(
    ("when", "death"),
    [
        ("-shared", "kill -KILL $$"),
        ("-shared", "kill -KILL $PPID"),
        ("-shared", "exit 137"),
        ("--version", "kill -KILL $$"),
    ],
)
def test_a_compiler_that_is_always_killed_leaves_its_case_pending(ksweep, when, death):
    results = ksweep.run(with_compiler(ksweep, when, death, "restarts: 2"), status=3)
    assert "killed" in results.process.stderr
    assert results.row(variant="hit")["status"] == "pending"
    assert results.row(variant="spared")["restarts"] == "2"
    (ksweep.folder / "trouble").unlink()
    ksweep("resume", results.folder)
    assert [row["status"] for row in results.rows] == ["ok", "ok"]


def with_driver(ksweep, body):
    """The environment for an OpenCL loader that runs the statements as it is loaded."""
    source = ksweep.write(
        "driver.c",
        f"""
        #include <signal.h>
        #include <unistd.h>
        __attribute__((constructor)) static void load(void) {{ {body} }}
        """,
    )
    subprocess.run(["cc", "-shared", "-o", source.with_name("libOpenCL.so.1"), source], check=True)
    return {"LD_LIBRARY_PATH": str(ksweep.folder)}


def test_a_probe_that_is_killed_once_is_run_again(ksweep):
    ksweep.write("trouble", "")
    env = with_driver(ksweep, 'if (unlink("trouble") == 0) raise(SIGKILL);')
    assert "too old" in ksweep("devices", env=env).stdout
    assert not (ksweep.folder / "trouble").exists()


@pytest.mark.parametrize("name", ["SIGKILL", "SIGABRT"])
def test_a_backend_that_cannot_start_is_not_skipped(ksweep, name):
    env = with_driver(ksweep, f"raise({name});")
    error = ksweep("run", ksweep.experiment(), "--out", "out", env=env, status=3).stderr
    assert "opencl cannot start" in error and name in error
    assert not measurements(ksweep.folder / "out")


@pytest.mark.parametrize("most", [6, 9, 12, 16, 24])
def test_too_few_descriptors_fail_no_case(ksweep, most):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    process = run_with(ksweep, limit, ksweep.experiment(), *CPU)
    assert process.returncode == 0 or "open files" in process.stderr, process.stderr
    assert process.returncode in (0, 3)
    assert {each["status"] for each in measurements(ksweep.folder / "out")} <= {"ok"}


@pytest.mark.parametrize(
    ("options", "place", "backend_name", "cause"),
    [
        ("noexec", "KSWEEP_SCRATCH", "cpu", "noexec"),
        ("size=4k", "TMPDIR", "cpu", "No space left"),
        ("size=4k", "POCL_CACHE_DIR", "opencl", "No space left"),
    ],
)
def test_an_unfit_folder_leaves_cases_pending(ksweep, devices, options, place, backend_name, cause):
    if not any(each["backend"] == backend_name and each["kind"] == "cpu" for each in devices):
        pytest.skip(f"no {backend_name} device of kind cpu")
    ksweep.experiment()
    script = f"""
        mkdir unfit && mount -t tmpfs -o {options} none unfit
        head -c 4096 /dev/zero >unfit/filler
        KSWEEP_CACHE=$PWD/cache {place}=$PWD/unfit $KSWEEP run test.yaml --backend {backend_name} \\
            --device cpu --out out || echo "status $?"
        """
    process = with_own_mounts(ksweep, script)
    assert "status 3" in process.stdout and cause in process.stderr and "unfit" in process.stderr
    assert statuses(ksweep) == ["pending"]
    ksweep("resume", "out")
    assert statuses(ksweep) == ["ok"]


def test_a_stack_that_runs_out_in_an_openmp_thread_is_named(ksweep):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    ksweep.write(
        "deep.c",
        """
        #include <omp.h>
        static int descend(volatile int *above) {
            volatile int here = *above;
            return descend(&here) + here;
        }
        void deep(const float *in, float *out, int n) {
        #pragma omp parallel
            if (omp_get_thread_num())
                out[0] = descend(&n);
        }
        """,
    )
    path = ksweep.experiment("source: deep.c\nlaunch: {threads: 2}")
    assert "ran out" in ksweep.run(path, status=1).row(status="crashed")["reason"]
