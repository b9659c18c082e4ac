/* What a machine with an NVIDIA GPU lacks, for `ksweep devices`. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/api/monitor.h"
#include "backend/cuda/toolkit.h"
#include "base/file.h"

extern const struct backend cuda_backend;
lack_finder cuda_find_lacks;

static bool loads(enum toolkit_library library, const char *name) {
    void *function;
    return toolkit_load(library, (string_list){&name, 1, 0}, &function);
}

static bool restricts_counters(void) {
    struct text options = {0};
    file_read("/proc/driver/nvidia/params", &options, &(struct error){0});
    bool is_restricted = geteuid() && strstr(text_string(&options), "RmProfilingAdminOnly: 1");
    text_release(&options);
    return is_restricted;
}

void cuda_find_lacks(const struct device_info *device, struct arena *arena, lack_list *lacks) {
    int driver = (int)strtol(device->driver + strlen("CUDA "), NULL, 10);
    const char *install = arena_format(
        arena,
        "install the CUDA Toolkit %d, such as cuda-toolkit=%d from conda-forge, and set CUDA_HOME",
        driver, driver);
    bool has_nvrtc = loads(TOOLKIT_NVRTC, "nvrtcVersion"),
         has_nvcc = toolkit_program(arena, "nvcc");
    bool has_cupti = loads(TOOLKIT_CUPTI, "cuptiActivityEnable");
    const struct {
        bool is_missing;
        struct lack lack;
    } all[] = {
        {!has_nvrtc && !has_nvcc, {"a CUDA Toolkit", "CUDA cases are skipped", install}},
        {toolkit_version() / 1000 > driver,
         {"a CUDA Toolkit that the driver supports", "kernels compile, and do not load", install}},
        {!has_nvrtc && has_nvcc, {"NVRTC", "kernels compile several times more slowly", install}},
        {has_nvrtc && !has_nvcc, {"nvcc", "calls in CUDA files and PTX are skipped", install}},
        {!has_cupti,
         {"CUPTI", "events take the times, and add about 2 us; there are no GPU counters",
          install}},
        {has_cupti && !loads(TOOLKIT_CUPTI, "cuptiRangeProfilerEnable"),
         {"the CUPTI of CUDA 12.6 or later", "there are no GPU counters", install}},
        {restricts_counters(),
         {"the right to read a GPU's counters", "'observe' gives only energy and power",
          "ask an administrator for the driver's option NVreg_RestrictProfilingToAdminUsers=0"}},
        {!toolkit_program(arena, "compute-sanitizer"),
         {"compute-sanitizer", "'sanitize' cannot check CUDA kernels", install}},
        {monitor_watch(&cuda_backend, device).hides_processes,
         {"NVML's list of processes", "nothing warns of other programs on the GPU",
          "install the driver's libnvidia-ml.so.1; in a container, allow the capability "
          "'utility'"}},
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].is_missing)
            LIST_ADD(arena, *lacks, all[i].lack);
}
