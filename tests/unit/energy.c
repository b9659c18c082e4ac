/* Metering, with a stand-in for NVML and a device that runs each launch only when it is waited for.
 */
#include <stdlib.h>
#include <unistd.h>

#include "fake_nvml.h"
#include "unit.h"
#include "worker/measure/energy.h"

enum { MILLIJOULES_A_LAUNCH = 7, INITIAL = 5 };

static char folder[] = "/tmp/ksweep-test-XXXXXX";
static struct arena arena;
static struct device_context context;
static unsigned long long *millijoules;
static unsigned queued, stale_launches;

static bool enqueue(struct device *device, struct prepared_op *kernel, unsigned timed_calls,
                    struct failure *failure) {
    (void)device, (void)kernel, (void)timed_calls, (void)failure;
    queued++;
    return true;
}

/* The kernel adds 1 in place. */
static bool wait_for(struct device *device, struct failure *failure) {
    (void)device, (void)failure;
    const struct memory *memory = context.buffers.items[0]->memory;
    for (; queued; queued--) {
        stale_launches += memory->host[memory->front]++ != INITIAL;
        *millijoules += MILLIJOULES_A_LAUNCH;
        usleep(1000);
    }
    return true;
}

static struct energy meter(void) {
    struct buffer value = {"value", TYPE_UINT8, 1, ROLE_INOUT,
                           .init = {INIT_CONSTANT, .from = value_integer(INITIAL)}};
    struct operation launch = {.kind = OPERATION_KERNEL};
    struct job job = {BACKEND_CPU, .buffers = {&value, 1, 0}, .operations = {&launch, 1, 0}};
    struct driver driver = *backends[BACKEND_CPU]->driver;
    driver.enqueue = enqueue;
    driver.wait = wait_for;
    struct heartbeat heartbeat = {0};
    context = (struct device_context){
        .info = {BACKEND_CUDA, .uuid = "GPU-idle"}, .driver = &driver, .heartbeat = &heartbeat};
    LIST_ADD(&arena, context.group, &context);
    struct failure failure;
    context.device = driver.open(&context.info, &failure);
    struct measurement measurement = measurement_new(STATUS_OK, NULL);
    struct execution exec = {&context, &job, &arena, .measurement = &measurement};
    exec.devices = context.group;
    LIST_ADD(&arena, exec.ops, NULL);
    struct energy energy;
    assert_true(context_stage(&context, &job, &failure) &&
                execution_load_input(&exec, FIRST_INPUT, 0, false, &failure));
    assert_true(energy_measure(&exec, &energy, &failure));
    context_release(&context);
    return energy;
}

TEST(without_a_counter_the_energy_is_unknown) {
    struct energy energy = meter();
    assert_true(isnan(energy.joules) && isnan(energy.watts));
    expect_contains(energy.absence, "no working energy counter");
}

TEST(each_metered_launch_finds_memory_of_the_hosts_restored) {
    *millijoules = 1000000;
    struct energy energy = meter();
    assert_int_equal(stale_launches, 0);
    expect_near(energy.joules * 1e3, MILLIJOULES_A_LAUNCH, 0.01);
}

static int load_fake(void **state) {
    (void)state;
    void *library = fake_nvml_load(&arena, folder);
    millijoules = library ? dlsym(library, "fake_millijoules") : NULL;
    return millijoules ? 0 : -1;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_counter_the_energy_is_unknown),
        cmocka_unit_test(each_metered_launch_finds_memory_of_the_hosts_restored),
    };
    if (!mkdtemp(folder))
        return 1;
    int failures = cmocka_run_group_tests(tests, load_fake, NULL);
    folder_remove(folder);
    arena_release(&arena);
    return failures;
}
