"""Where a CPU kernel's pages and threads are. The kernel itself asks the system, and is wrong
unless it finds what the case says. `make test-platforms` runs this with two nodes."""

import os
from pathlib import Path

import pytest

NODES = sorted(int(each.name[4:]) for each in Path("/sys/devices/system/node").glob("node[0-9]*"))
CORES = len(os.sched_getaffinity(0))
HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")

LOOKS = r"""
    #define _GNU_SOURCE
    #include <omp.h>
    #include <stdio.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    static int node_of(const void *address) {
        int node = -1;
        syscall(SYS_get_mempolicy, &node, NULL, 0, address, 3);
        return node;
    }
    static long huge_kib(const void *address) {
        FILE *maps = fopen("/proc/self/smaps", "r");
        unsigned long start, end, is_inside = 0;
        long kib = -1;
        for (char line[512]; kib < 0 && fgets(line, sizeof line, maps);)
            if (sscanf(line, "%lx-%lx ", &start, &end) == 2)
                is_inside = start <= (unsigned long)address && (unsigned long)address < end;
            else if (is_inside)
                sscanf(line, "AnonHugePages: %ld", &kib);
        fclose(maps);
        return kib;
    }
    // `wanted` is a condition on the nodes of the first two threads, and on the buffers.
    void twice(const float *src, float *dst, int n) {
        unsigned threads[2] = {0}, core;
    #pragma omp parallel private(core)
        syscall(SYS_getcpu, &core, &threads[omp_get_thread_num() > 0], NULL);
        for (int i = 0; i < n; i++)
            dst[i] = 2 * src[i];
        int first = node_of(src), last = node_of(src + n - 1), next = node_of(src + 1024);
        dst[0] += !(wanted);
    }
"""


def run(ksweep, wanted, keys="", launch="threads: 1"):
    ksweep.write("looks.c", f"#define wanted {wanted}\n{LOOKS}")
    text = f"""
        source: looks.c
        kernel: twice
        flags: [-fopenmp]
        params: {{n: 2^20}}
        buffers:
          src: {{type: float, count: n, {keys}}}
          dst: {{type: float, count: n, role: out, {keys}}}
        repetitions: 2
        launch: {{{launch}}}"""
    return ksweep.run(ksweep.experiment(text), status=None)


@pytest.mark.both_builds
@pytest.mark.parametrize("numa", ["local", "first_touch", NODES[-1]])
def test_a_buffer_is_on_its_node(ksweep, numa):
    node = "threads[0]" if isinstance(numa, str) else numa
    row = run(
        ksweep, f"first == {node} && last == first && node_of(dst) == first", f"numa: {numa}"
    ).row()
    assert (row["status"], row["src_numa"]) == ("ok", str(numa))


@pytest.mark.parametrize(
    "keys, launch, wanted",
    [
        ("numa: remote", "threads: 1", "first != threads[0] && last == first"),
        ("numa: interleave, pages: normal", "threads: 1", "next != first"),
    ],
    ids=["remote", "interleave"],
)
def test_what_needs_two_nodes_is_skipped_with_one(ksweep, keys, launch, wanted):
    row = run(ksweep, wanted, keys, launch).row()
    assert row["status"] == ("ok" if len(NODES) > 1 else "skipped")
    assert len(NODES) > 1 or "only one" in row["reason"] and not row["time_us"]


def test_a_node_that_is_not_there_is_skipped(ksweep):
    row = run(ksweep, 1, "numa: 999").row()
    assert row["status"] == "skipped" and "no node 999" in row["reason"]


@pytest.mark.skipif(CORES < 2, reason="needs two cores")
@pytest.mark.parametrize("pin", ["compact", "spread"])
def test_threads_are_pinned_and_each_has_its_part_on_its_own_node(ksweep, pin):
    apart = int(pin == "spread" and len(NODES) > 1)
    wanted = f"(threads[0] != threads[1]) == {apart} && first == threads[0] && last == threads[1]"
    row = run(ksweep, wanted, "numa: first_touch", f"threads: 2, pin: {pin}").row()
    assert (row["status"], row["pin"]) == ("ok", pin)
    local = run(ksweep, 1, "numa: local", f"threads: 2, pin: {pin}").row()
    assert local["status"] == ("skipped" if apart else "ok")


@pytest.mark.parametrize("pages, wanted", [("normal", "== 0"), ("huge", ">= 4096")])
def test_inputs_and_outputs_have_their_size_of_page(ksweep, pages, wanted):
    row = run(ksweep, f"huge_kib(src) {wanted} && huge_kib(dst) {wanted}", f"pages: {pages}").row()
    is_refused = pages == "huge" and (
        not HUGE_PAGES.exists() or "[never]" in HUGE_PAGES.read_text()
    )
    assert row["status"] == ("skipped" if is_refused else "ok"), row["reason"]


def test_pages_that_change_during_the_samples_get_no_time(ksweep):
    """The kernel gives its output's pages back, and so gets small ones."""
    code = """
        #include <stdint.h>
        #include <sys/mman.h>
        void twice(const float *src, float *dst, int n) {
            madvise((void *)((uintptr_t)(dst + 4096) & -4096), 4096, MADV_DONTNEED);
            while (n--)
                dst[n] = 2 * src[n];
        }"""
    ksweep.write("splits.c", code)
    text = """
        source: splits.c
        kernel: twice
        buffers:
          src: {type: float, count: n}
          dst: {type: float, count: n, role: out, pages: huge}
        params: {n: 2^20}"""
    row = ksweep.run(ksweep.experiment(text), status=3).row()
    assert row["status"] == "skipped" and "huge pages" in row["reason"] and not row["time_us"]


def test_normal_pages_that_become_huge_get_no_time(ksweep):
    """The kernel's output is wrong unless it gets huge pages, which needs Linux 6.1."""
    advice = "(void *)((unsigned long)src + 4096 & -4096), n * 4L - 8192"
    huge = f"!syscall(SYS_madvise, {advice}, 14) && !syscall(SYS_madvise, {advice}, 25)"
    row = run(ksweep, f"huge_kib(src + n / 2) > 0 || {huge}", "pages: normal").row()
    assert row["status"] == "wrong" or "in normal pages" in row["reason"]
    assert not row["time_us"]


def test_they_are_axes_only_on_the_cpu(ksweep):
    buffers = "buffers: {src: {type: float, count: n, numa: [local, 0]}, "
    buffers += "dst: {type: float, count: n, role: out, pages: [normal, huge]}}\n"
    path = ksweep.experiment(buffers + "launch: {items: n, pin: [compact, spread]}")
    backends = [row["backend"] for row in ksweep.table("plan", path, "--csv")]
    assert sorted(backends) == ["cpu"] * 8 + ["cuda", "opencl"]
    assert len(ksweep.table("plan", path, "--csv", "--set", "src_numa=remote")) == 4 + 2


@pytest.mark.parametrize(
    "keys, words",
    [
        ("numa: lokal", "local"),
        ("numa: -1", "a node"),
        ("pages: 2", "normal"),
        ("numa: 0.5", "node"),
    ],
)
def test_a_mistake_is_explained(ksweep, keys, words):
    buffers = f"buffers: {{src: {{type: float, count: n, {keys}}}, "
    path = ksweep.experiment(buffers + "dst: {type: float, count: n, role: out}}")
    assert words in ksweep("plan", path, status=2).stderr
