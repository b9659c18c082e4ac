/* The tools that watch a kernel for races and stray accesses. A worker runs the case under one. */
#pragma once

#include "job/device_info.h"

struct sanitizer_setup {
    string_list command;     /* goes before the worker's own; may be empty */
    string_list environment; /* NAME=VALUE */
    string_list flags;       /* for the compiler, after the case's own */
};

struct sanitizer {
    const char *name;
    bool needs_threads;     /* the tool finds nothing in a case with one thread */
    bool is_simulator;      /* the tool replaces the device and its compiler */
    double host_bytes_each; /* the host memory that the tool needs per byte of the buffers */
    const char *summary;    /* text that the tool prints if it ran to the end; or NULL */
    /* Without a finding, output that has `doubtful_report` gives the note `doubt`. May be NULL. */
    const char *doubtful_report, *doubt;
    /* Fails if a part of the tool is missing. */
    bool (*set_up)(const struct job *job, const struct device_info *device, struct arena *arena,
                   struct sanitizer_setup *setup, struct failure *failure);
    /* The kind and the place of the first fault in the tool's output; or NULL if it shows none. */
    const char *(*read_finding)(const struct job *job, const char *output, struct arena *arena);
};

/* Whether the user has started this process under a tool that knows where allocations end. */
bool sanitizer_is_present(void);

/* For `read_finding`: `kind`, and the first FILE:LINE in `report` that is in the job's sources. */
const char *sanitizer_finding(const struct job *job, const char *kind, const char *report,
                              struct arena *arena);
