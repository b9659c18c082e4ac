#include "worker/run.h"

#include "worker/builtin_kernels.h"
#include "worker/check.h"
#include "worker/sequence.h"

bool run_stage(struct rig *rig, const struct request *request, struct failure *failure) {
    return (request->job.output_prefix || rig->info.is_sanitized || assist_load(rig, failure)) &&
           rig_stage(rig, &request->job, failure);
}

static bool run_trial(struct trial *trial, struct timer_info timer_info, unsigned restart,
                      struct failure *failure) {
    const struct job *job = trial->job;
    if (job->output_prefix)
        return trial_produce(trial, failure);
    if (trial->rig->info.is_sanitized) /* a tool is slow, and sees all in one launch */
        return trial_launch(trial, CACHE_WARM, 0, failure) && check_launch(trial, true, failure);
    if (job->observed.count)
        return trial_observe(trial, failure);
    if (!job->sampling.repetitions)
        return check_first_launches(trial, failure) && check_rest(trial, failure);
    return trial_measure(trial, timer_info, restart, failure);
}

bool run_job(struct rig *rig, const struct request *request, struct arena *arena,
             struct measurement *measurement, struct failure *failure) {
    const struct job *job = &request->job;
    struct trial trial = {rig, job, arena, measurement, .launches = 0};
    struct timer_info timer_info;
    bool needs_host_timer = job_has_host_work(job) && !backends[job->backend].times_host_work;
    enum timer timer = job->output_prefix || needs_host_timer ? TIMER_HOST : job->sampling.timer;
    bool ok = rig->driver->start_timing(rig->device, timer, &timer_info, failure) &&
              trial_init(&trial, failure) &&
              run_trial(&trial, timer_info, request->restart, failure);
    if (failure->is_fatal && !ok)
        return false;
    /* A sequence that failed midway may still be at work on buffers that are about to go. */
    if (!ok && !rig->driver->wait(rig->device, failure))
        return false;
    trial_release(&trial);
    rig_forget_variables(rig, job);
    /* The next case must not inherit an input that this one changed. */
    if (!ok && trial.launches && !trial.rest_is_intact)
        rig_drop_slots(rig);
    return ok;
}
