#include "worker/run.h"

#include "worker/device/builtin_kernels.h"
#include "worker/measure/measure.h"
#include "worker/measure/observe.h"
#include "worker/reference/save_outputs.h"
#include "worker/verify/check.h"
#include "worker/verify/check_function.h"

bool run_stage(struct device_context *context, const struct request *request,
               struct failure *failure) {
    return (request->job.output_prefix || context->info.is_sanitized ||
            builtin_load(context, failure)) &&
           context_stage(context, &request->job, failure);
}

static bool run_execution(struct execution *exec, struct timer_info timer_info, unsigned restart,
                          struct failure *failure) {
    const struct job *job = exec->job;
    if (job->output_prefix)
        return save_outputs(exec, failure);
    if (exec->context->info.is_sanitized) /* a tool is slow, and sees all in one launch */
        return execution_launch(exec, CACHE_WARM, 0, failure) && check_launch(exec, true, failure);
    if (job->observed.count)
        return observe_job(exec, failure);
    if (!job->sampling.repetitions)
        return check_first_launches(exec, failure) && check_inputs_and_guards(exec, failure);
    return measure_job(exec, timer_info, restart, failure);
}

bool run_job(struct device_context *context, const struct request *request, struct arena *arena,
             struct measurement *measurement, struct failure *failure) {
    const struct job *job = &request->job;
    struct execution exec = {context, job, arena, measurement, .launches = 0};
    struct timer_info timer_info;
    bool needs_host_timer = job_has_host_work(job) && !backends[job->backend].times_host_work;
    enum timer timer = job->output_prefix || needs_host_timer ? TIMER_HOST : job->sampling.timer;
    bool ok = context->driver->start_timing(context->device, timer, &timer_info, failure) &&
              execution_init(&exec, failure) && check_function_load(&exec, failure) &&
              run_execution(&exec, timer_info, request->restart, failure);
    if (failure->is_fatal && !ok)
        return false;
    /* A sequence that failed midway may still be at work on buffers that are about to go. */
    if (!ok && !context->driver->wait(context->device, failure))
        return false;
    execution_release(&exec);
    check_function_free(exec.check);
    context_forget_variables(context, job);
    /* The next case must not inherit an input that this one changed. */
    if (!ok && exec.launches && !exec.inputs_and_guards_intact)
        context_drop_buffers(context);
    return ok;
}
