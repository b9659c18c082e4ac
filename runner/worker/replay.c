#include "worker/replay.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "host/cpu.h"
#include "job/input.h"
#include "worker/check.h"
#include "worker/compile.h"
#include "worker/run.h"

static const double NO_DEADLINE_S = 1e9;

/* With line numbers, which gives each program another key. */
static bool compile(struct job *job, const struct device_info *const *devices,
                    struct request request, struct arena *arena, struct failure *failure) {
    struct builder builder = {0};
    bool ok = true;
    EACH(entry, job->programs) {
        request.device = *devices[entry->program->backend];
        const char *flag = backends[entry->program->backend].debug_flag;
        struct reply reply = {0};
        request.program = program_with_flags(entry->program, (string_list){&flag, 1, 0}, arena);
        entry->key = program_key(&request.program);
        ok = ok && builder_build(&builder, &request, arena, &reply, failure);
    }
    builder_release(&builder);
    return ok && (!job->check || compile(job->check, devices, request, arena, failure));
}

static bool launch_and_check(const struct replay *replay, struct trial *trial,
                             struct failure *failure) {
    folder_remove(replay->scratch);
    for (unsigned launch = 1; launch <= replay->launches; launch++) {
        size_t input = (launch - 1) % job_input_count(trial->job);
        if ((launch == 1 || check_and_load_input(trial, input, failure)) &&
            (replay->poisons_stacks
                 ? trial_launch_filled(trial, private_poison(trial->turn), failure)
                 : trial_launch(trial, CACHE_WARM, 0, failure)) &&
            check_launch(trial, true, failure))
            continue;
        if (launch > 1)
            failure_explain(failure, ", in launch %u", launch);
        input_explain(trial->job, input, !trial->knows_cause, failure);
        return false;
    }
    return true;
}

static bool run(const struct replay *replay, struct job *job, struct failure *failure) {
    struct arena arena = {0};
    struct heartbeat unwatched = {0};
    struct rig rig = {0};
    struct measurement unused = measurement_new(STATUS_OK, NULL);
    struct trial trial = {&rig, job, &arena, .measurement = &unused};
    struct request request = {.device = *replay->devices[job->backend],
                              .scratch = replay->scratch,
                              .compile_timeout_s = NO_DEADLINE_S,
                              .timer = TIMER_HOST};
    request.device.is_sanitized = replay->is_sanitized;
    job->sampling.timeout_s = NO_DEADLINE_S;
    bool ok = device_admits(&request.device, job, failure) &&
              compile(job, replay->devices, request, &arena, failure) &&
              rig_init(&rig, &request, &unwatched, failure);
    rig.outlives_scratch = true;
    ok = ok && rig_stage(&rig, job, failure) && trial_init(&trial, failure) &&
         (job->output_prefix ? trial_produce(&trial, failure)
                             : launch_and_check(replay, &trial, failure));
    if (ok || !failure->is_fatal) {
        trial_release(&trial);
        rig_release(&rig);
        arena_release(&arena);
    }
    return ok;
}

static bool run_all(const struct replay *replay, struct failure *failure) {
    EACH(helper, replay->helpers) {
        if (!run(replay, *helper, failure)) {
            failure_explain(failure, ", in the setup or the reference");
            return false;
        }
        /* A kernel on the host pins its caller, and a driver's threads would inherit that. */
        sched_setaffinity(0, sizeof(cpu_set_t), host_mask());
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
