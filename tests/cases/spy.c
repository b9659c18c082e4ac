// C kernels that tell the tests how they were run, through the file that $SPY names.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "portable.h"

static double now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void spin(double us) {
    for (double end = now_us() + us; now_us() < end;)
        ;
}

// Which worker of the run this process is a copy of, from 1.
static long restart_number(void) {
    long number = 0;
    int worker = 0;
    FILE *file = fopen(getenv("SPY"), "a+");
    while (worker != getppid() && fread(&worker, sizeof worker, 1, file))
        number++;
    if (worker != getppid()) {
        worker = getppid();
        number += (long)fwrite(&worker, sizeof worker, 1, file);
    }
    fclose(file);
    return number;
}

// Writes a line for each call, and is long enough for one call to be one sample. Its process is a
// copy of the restart's worker.
void logs(input in, output out, int n) {
    double start = now_us();
    spin(2000);
    double_all(in, out, n);
    FILE *file = fopen(getenv("SPY"), "a");
    fprintf(file, "%d %d %.0f %.0f %d\n", getppid(), n, start, now_us(), getpid());
    fclose(file);
}

// Writes a line for each thread: how many cores it may use, and which it is on.
void logs_cores(input in, output out, int n) {
#pragma omp parallel
    {
        cpu_set_t allowed;
        sched_getaffinity(0, sizeof allowed, &allowed);
        FILE *file = fopen(getenv("SPY"), "a");
        fprintf(file, "%d %d\n", CPU_COUNT(&allowed), sched_getcpu());
        fclose(file);
    }
    double_all(in, out, n);
}

// Saves the buffer as the first launch finds it.
void saves(const void *buffer, int bytes) {
    FILE *file = fopen(getenv("SPY"), "wx");
    if (file) {
        fwrite(buffer, 1, (size_t)bytes, file);
        fclose(file);
    }
}

void takes(input in, output out, int n, double us) {
    spin(us);
    double_all(in, out, n);
}

// Takes `us` only while its output is not yet there, as a kernel that remembers would.
void remembers(input in, output out, int n, double us) {
    if (out[0] != 2 * in[0])
        takes(in, out, n, us);
}

// Adds its process to the file, and does not return while that exists.
void held(input in, output out, int n) {
    const char *path = getenv("SPY");
    FILE *file = path && access(path, F_OK) == 0 ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%d\n", getpid());
        fclose(file);
        while (access(path, F_OK) == 0)
            usleep(10000);
    }
    double_all(in, out, n);
}

// Leaves the worker that first ran this case on this node in a file, and is held in any other.
void held_in_second_restart(input in, output out, int n) {
    char path[4096];
    int first = getppid();
    snprintf(path, sizeof path, "%s.%s.%d", getenv("SPY"), getenv("SLURMD_NODENAME"), n);
    FILE *file = getenv("SPY") ? fopen(path, "a+") : NULL;
    if (file && !fread(&first, sizeof first, 1, file))
        fwrite(&first, sizeof first, 1, file);
    if (file)
        fclose(file);
    (first == getppid() ? double_all : held)(in, out, n);
}

void wrong_in_second_restart(input in, output out, int n) {
    double_all(in, out, restart_number() == 2 ? n - 1 : n);
}

void slow_in_even_restarts(input in, output out, int n, double us) {
    takes(in, out, n, restart_number() % 2 ? 50 : us);
}

// Ends the process on any call that finds its buffers as an earlier call left them.
void needs_fresh_buffers(int *value, int *scratch) {
    if (*value != 1 || *scratch != 1)
        abort();
    *value = *scratch = 2;
}
