/* What needs several GPUs, or one in a bad state: their locks, and what NVML says of them. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/api/monitor.h"
#include "backend/registry.h"
#include "base/file.h"
#include "fake_nvml.h"
#include "supervisor/device_lock.h"
#include "supervisor/prerequisites.h"
#include "unit.h"

static char folder[] = "/tmp/ksweep-test-XXXXXX";
static struct arena arena;

static struct device_info gpu(enum backend_id backend, unsigned index, const char *uuid) {
    return (struct device_info){backend, index,          "a GPU",
                                uuid,    .is_gpu = true, .traits = GPU_TRAITS};
}

static lock_request_list lock_requests_on(struct device_info device) {
    lock_request_list requests = {0};
    lock_requests_add_device(&arena, &requests, &device);
    return requests;
}

static bool take(struct lock_file *lock, lock_request_list requests) {
    struct lock_holder holder;
    struct error error;
    return lock_open(lock, &error) && lock_try(lock, requests, &holder);
}

static bool another_can_take(lock_request_list requests) {
    int status = -1;
    pid_t child = fork();
    if (!child)
        _exit(!take(&(struct lock_file){0}, requests));
    waitpid(child, &status, 0);
    return status == 0;
}

TEST(a_gpu_is_locked_by_its_uuid) {
    struct lock_file lock = {0};
    assert_true(take(&lock, lock_requests_on(gpu(BACKEND_CUDA, 0, "GPU-a"))));
    assert_false(another_can_take(lock_requests_on(gpu(BACKEND_OPENCL, 1, "GPU-a"))));
    assert_true(another_can_take(lock_requests_on(gpu(BACKEND_CUDA, 0, "GPU-b"))));
    assert_true(another_can_take(lock_requests_on((struct device_info){.backend = BACKEND_CPU})));
    lock_close(&lock);
    assert_true(another_can_take(lock_requests_on(gpu(BACKEND_OPENCL, 1, "GPU-a"))));
}

TEST(compilers_share_the_cores_with_each_other_but_not_with_timing) {
    struct lock_file lock = {0};
    lock_request_list ours = lock_requests_on(gpu(BACKEND_CUDA, 0, "GPU-a")),
                      theirs = lock_requests_on(gpu(BACKEND_CUDA, 1, "GPU-b")),
                      timing = lock_requests_on((struct device_info){.backend = BACKEND_CPU});
    lock_requests_add_cores(&arena, &ours, true);
    lock_requests_add_cores(&arena, &theirs, true);
    assert_true(take(&lock, ours));
    assert_true(another_can_take(theirs));
    assert_false(another_can_take(timing));
    lock_keep_first(&lock, &ours, 1);
    assert_true(another_can_take(timing));
    assert_false(another_can_take(ours));
    lock_close(&lock);
}

static unsigned warnings_while_measuring(const char *uuid) {
    struct device_info device = gpu(BACKEND_CUDA, 0, uuid);
    struct monitor *monitor = monitor_new(backends[BACKEND_CUDA], &device);
    monitor_begin(monitor);
    unsigned warnings = monitor_end(monitor).warnings;
    monitor_free(monitor);
    return warnings;
}

static unsigned warnings_before_opening(const char *uuid) {
    struct device_info device = gpu(BACKEND_CUDA, 0, uuid);
    return monitor_watch(backends[BACKEND_CUDA], &device).warnings;
}

TEST(nvml_is_asked_about_the_gpu_of_that_uuid) {
    assert_non_null(fake_nvml_load(&arena, folder));
    unsigned busy = WARNING_BIT(WARNING_BUSY_DEVICE);
    assert_int_equal(warnings_while_measuring("GPU-hot"), WARNING_BIT(WARNING_THROTTLED));
    assert_int_equal(warnings_while_measuring("GPU-one-process"), 0);
    assert_int_equal(warnings_while_measuring("GPU-two-processes"), busy);
    assert_int_equal(warnings_while_measuring("GPU-unknown"), 0);
    assert_int_equal(warnings_before_opening("GPU-one-process"), busy);
    assert_int_equal(warnings_before_opening("GPU-idle"), 0);
}

TEST(a_gpus_buffers_must_fit_the_host_too) {
    const double gib = 1 << 30;
    struct device_info device = gpu(BACKEND_CUDA, 0, "GPU-a");
    device.limits[LIMIT_MEMORY_BYTES] = (size_t)80 << 30;
    struct buffer buffer = {"a", TYPE_UINT8, .count = (size_t)8 << 30};
    struct job job = {.buffers = {&buffer, 1, 0}};
    struct failure failure;
    assert_true(host_memory_fits(&device, &job, 9 * gib, &failure));
    assert_false(host_memory_fits(&device, &job, 7 * gib, &failure));
    assert_int_equal(failure.status, STATUS_INVALID);
    device.traits.is_integrated = true;
    assert_false(host_memory_fits(&device, &job, 9 * gib, &failure));
    device.traits.is_integrated = false;
    buffer.placement = PLACEMENT_PINNED;
    assert_false(host_memory_fits(&device, &job, 9 * gib, &failure));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_is_locked_by_its_uuid),
        cmocka_unit_test(compilers_share_the_cores_with_each_other_but_not_with_timing),
        cmocka_unit_test(nvml_is_asked_about_the_gpu_of_that_uuid),
        cmocka_unit_test(a_gpus_buffers_must_fit_the_host_too),
    };
    if (!mkdtemp(folder) || setenv("KSWEEP_LOCKS", folder, 1) != 0)
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    folder_remove(folder);
    arena_release(&arena);
    return failures;
}
