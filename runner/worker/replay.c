#include "worker/replay.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "host/cpu.h"
#include "worker/compile/compile.h"
#include "worker/reference/save_outputs.h"
#include "worker/verify/check.h"
#include "worker/verify/check_function.h"

/* Compiles with line numbers. The extra flag gives each program another key. */
static bool compile(struct job *job, struct request request, struct arena *arena,
                    struct failure *failure) {
    struct compile_state state = {0};
    bool ok = true;
    EACH(entry, job->programs) {
        request.device = *entry->device;
        const char *flag = languages[entry->program->language]->debug_flag;
        struct reply reply = {0};
        request.program = program_with_flags(entry->program, (string_list){&flag, 1, 0}, arena);
        entry->key = program_key(&request.program);
        ok = ok && compile_program(&state, &request, arena, &reply, failure);
    }
    compile_state_release(&state);
    return ok && (!job->check || compile(job->check, request, arena, failure));
}

bool replay_launches(struct execution *exec, unsigned launches, bool poisons_stacks,
                     struct failure *failure) {
    for (unsigned launch = 1; launch <= launches; launch++) {
        size_t input = (launch - 1) % job_input_count(exec->job);
        if ((launch == 1 || check_and_load_input(exec, input, failure)) &&
            (poisons_stacks ? execution_launch_filled(exec, private_poison(exec->pattern), failure)
                            : execution_launch(exec, CACHE_WARM, 0, failure)) &&
            check_launch(exec, true, failure))
            continue;
        if (launch > 1)
            failure_explain(failure, ", in launch %u", launch);
        input_explain(exec->job, input, !exec->knows_cause, failure);
        return false;
    }
    return true;
}

static bool needs_interpreter(const struct job *job) {
    return job &&
           (LIST_ANY(entry, job->programs, languages[entry->program->language]->is_interpreted) ||
            needs_interpreter(job->check));
}

static bool run(const struct replay *replay, struct job *job, struct failure *failure) {
    if (needs_interpreter(job))
        return replay->run_hosted(replay, job, failure);
    struct arena arena = {0};
    struct heartbeat unwatched = {0};
    struct device_context context = {0};
    struct measurement unused = measurement_new(STATUS_OK, NULL);
    struct execution exec = {&context, job, &arena, .measurement = &unused};
    struct request request = {
        .scratch = replay->scratch, .compile_timeout_s = REPLAY_DEADLINE_S, .timer = TIMER_HOST};
    request_set_devices(&request, job, &arena);
    request.device.is_sanitized = replay->is_sanitized;
    job->sampling.timeout_s = REPLAY_DEADLINE_S;
    bool ok = device_admits(&request.device, job, failure) &&
              compile(job, request, &arena, failure) &&
              context_init(&context, &request, &unwatched, failure);
    EACH(each, context.group)
        (*each)->outlives_scratch = true;
    ok = ok && context_stage(&context, job, failure) && check_function_load(&exec, failure) &&
         execution_init(&exec, failure);
    if (ok && !job->output_prefix)
        folder_remove(replay->scratch);
    ok = ok && (job->output_prefix
                    ? save_outputs(&exec, failure)
                    : replay_launches(&exec, replay->launches, replay->poisons_stacks, failure));
    if (ok || !failure->is_fatal) {
        execution_release(&exec);
        check_function_free(exec.check);
        context_release(&context);
        arena_release(&arena);
    }
    return ok;
}

static bool run_all(const struct replay *replay, struct failure *failure) {
    EACH(reference, replay->references) {
        if (!run(replay, *reference, failure)) {
            failure_explain(failure, ", in the setup or the reference");
            return false;
        }
        /* A kernel on the host pins its caller, and a driver's threads would inherit that. */
        sched_setaffinity(0, sizeof *host_mask(), host_mask()->sets);
    }
    return run(replay, replay->job, failure);
}

/* A kernel that calls exit(0) must not look like one that passed. A child of its own may exit. */
static void on_early_exit(int status, void *replaying) {
    if (*(pid_t *)replaying != getpid())
        return;
    printf("%s: exit status %d while the kernel ran\n", status_names[STATUS_CRASHED], status);
    fflush(NULL);
    _exit(EXIT_CASE_FAILED);
}

bool replay_run(const struct replay *replay, struct failure *failure) {
    static pid_t replaying; /* the handler outlives this call */
    replaying = getpid();
    on_exit(on_early_exit, &replaying);
    bool ok = run_all(replay, failure);
    replaying = 0;
    return ok;
}
