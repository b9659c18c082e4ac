/* libksweep-worker.so, in a process that a command other than ksweep's own starts. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "supervisor/child.h"
#include "unit.h"

static struct arena arena;
static char folder[] = "/tmp/ksweep-library-XXXXXX";
static const char *library;

/* This test's executable is also the host program: `worker_library LIBRARY [other-build]`. */
static int host(const char *path, bool is_other_build) {
    void *loaded = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    void (*serve)(void) = loaded ? dlsym(loaded, "ksweep_worker_serve") : NULL;
    if (is_other_build)
        descriptor_write(HEARTBEAT_DESCRIPTOR, &(uint64_t){0}, sizeof(uint64_t));
    if (serve)
        serve();
    fprintf(stderr, "%s\n", dlerror());
    return EXIT_FAILURE;
}

static struct child *start(const char *option) {
    struct process_setup command = {0};
    LIST_ADD(&arena, command.arguments, "/proc/self/exe");
    LIST_ADD(&arena, command.arguments, library);
    if (option)
        LIST_ADD(&arena, command.arguments, option);
    struct error error;
    struct child *child = child_new(command, NULL, &error);
    assert_non_null(child);
    return child;
}

static const struct measurement *ask(struct child *child, enum request_kind kind,
                                     struct request request, enum status wanted) {
    request.kind = kind;
    request.scratch = folder;
    request.compile_timeout_s = 300;
    child_send(child, &request);
    assert_ptr_equal(children_poll(&child, 1, 600), child);
    const struct measurement *measurement = &child->reply.measurement;
    if (measurement->status != wanted)
        fail_msg("%s: %s %s", status_names[measurement->status], measurement->reason,
                 text_string(&child->output));
    return measurement;
}

/* Compiles a function that is expected to write 7, and measures it. */
static const struct measurement *measure(struct child *child, struct request request,
                                         const char *source, enum status wanted) {
    const char *path = path_join(&arena, folder, "k.c"), *seven = path_join(&arena, folder, "7");
    struct error error;
    assert_true(file_write(path, source, strlen(source), &error) &&
                file_write(seven, &(int32_t){7}, sizeof(int32_t), &error));
    request.program = (struct program){BACKEND_CPU,
                                       LANGUAGE_C,
                                       folder,
                                       "k.c",
                                       .kernel = "k",
                                       .compiler = "auto",
                                       .files = {&path, 1, 0},
                                       .files_hash = hash_bytes(0, source, strlen(source))};
    ask(child, REQUEST_COMPILE, request, STATUS_OK);

    struct job *job = &request.job;
    *job = (struct job){BACKEND_CPU,
                        .sampling = {.repetitions = 3, .cache = CACHE_WARM, .timeout_s = 300}};
    LIST_ADD(&arena, job->buffers,
             (struct buffer){"y", TYPE_INT32, 1, ROLE_OUT, .check = CHECK_EXPECTED,
                             .expected.path = seven, .rtol = NAN, .atol = NAN});
    LIST_ADD(&arena, job->other_inputs, (struct input){.buffers = job->buffers.items});
    LIST_ADD(&arena, job->programs, (struct job_program){.key = program_key(&request.program)});
    struct operation operation = {OPERATION_KERNEL, .launch.threads = 1};
    LIST_ADD(&arena, operation.arguments, (struct argument){ARGUMENT_BUFFER, .text = "y"});
    LIST_ADD(&arena, job->operations, operation);
    return ask(child, REQUEST_RUN, request, wanted);
}

TEST(the_library_compiles_times_and_checks_a_kernel) {
    struct child *probe = start(NULL), *worker = start(NULL);
    ask(probe, REQUEST_PROBE, (struct request){.device.backend = BACKEND_CPU}, STATUS_OK);
    struct request request = {.device = probe->reply.devices.items[0]};
    ask(worker, REQUEST_OPEN, request, STATUS_OK);
    assert_int_equal(
        measure(worker, request, "void k(int *y) { *y = 7; }", STATUS_OK)->times_us.count, 3);
    expect_contains(measure(worker, request, "void k(int *y) { *y = 8; }", STATUS_WRONG)->reason,
                    "y[0] is 8, expected 7");
    child_free(worker);
    child_free(probe);
}

TEST(a_worker_refuses_a_supervisor_from_another_build) {
    struct child *probe = start("other-build");
    ask(probe, REQUEST_PROBE, (struct request){.device.backend = BACKEND_CPU}, STATUS_CRASHED);
    expect_contains(text_string(&probe->output), "another build");
    child_free(probe);
}

int main(int count, char **words) {
    if (count > 1)
        return host(words[1], count > 2);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_compiles_times_and_checks_a_kernel),
        cmocka_unit_test(a_worker_refuses_a_supervisor_from_another_build),
    };
    const char *here = path_folder(&arena, path_resolve(&arena, "/proc/self/exe"));
    library = path_join(&arena, here, "../../libksweep-worker.so");
    signal(SIGPIPE, SIG_IGN); /* a request may be sent to a worker that has ended */
    int failures = mkdtemp(folder) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    folder_remove(folder);
    arena_release(&arena);
    return failures;
}
