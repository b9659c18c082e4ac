#include "matrix/jobs.h"

#include <inttypes.h>

#include "job/transfer.h"

/* A plain reference on the CPU may well take this many times as long as a sample is allowed. */
enum { HELPER_PATIENCE = 10 };

static bool add_operation(const struct job_maker *maker, enum scope scope, struct job *job,
                          struct operation operation, struct error *error) {
    operation.program = jobs_make_program(maker, scope, job, error);
    if (!operation.program)
        return false;
    operation.program_key = program_key(operation.program);
    LIST_ADD(maker->arena, job->operations, operation);
    return true;
}

/* A buffer as a helper has it. To a setup, the inputs are what it produces. */
static struct buffer helpers_view(struct buffer buffer, enum scope scope, bool is_own) {
    if (scope == SCOPE_SETUP && !is_own)
        buffer.role = buffer.init.kind == CONTENT_NONE ? ROLE_SCRATCH : ROLE_INOUT;
    return (struct buffer){buffer.name, buffer.type, buffer.count, buffer.role,
                           .init = buffer.init};
}

/* Makes the case's buffers use the files that the helper will leave. */
static bool adopt_outputs(const struct job_maker *maker, enum scope scope, const struct job *job,
                          struct buffer *buffers, struct error *error) {
    bool produces = false;
    for (size_t i = 0; i < maker->family->buffers.count; i++) {
        struct buffer *buffer = &buffers[i];
        if (scope == SCOPE_REFERENCE && buffer->check == CHECK_WRITTEN)
            buffer->check = CHECK_NONE;
        EACH(made, job->buffers) {
            if (made->name != buffer->name || !role_is_checked(made->role))
                continue;
            produces = true;
            struct data_file file = {
                arena_format(maker->arena, "%s%s", job->output_prefix, made->name), 0};
            if (scope == SCOPE_SETUP) {
                buffer->init = (struct content){CONTENT_FILE, .file = file};
            } else if (buffer->check != CHECK_EXPECTED) {
                buffer->check = CHECK_EXPECTED;
                buffer->expected = file;
            }
        }
    }
    return produces ||
           error_at(error, maker->family->tasks[scope].own->at,
                    scope == SCOPE_SETUP
                        ? "the setup's args hold no input buffer for it to fill"
                        : "the reference's args hold no out or inout buffer, so it writes nothing");
}

/* A helper has only the buffers that it is passed, so that cases which differ in others share it.
 */
static struct job *make_helper(const struct job_maker *maker, enum scope scope,
                               struct buffer *buffers, struct error *error) {
    const struct family *family = maker->family;
    struct job *job = arena_new(maker->arena, 1, sizeof *job);
    job->backend = family->tasks[scope].backend;
    job->sampling.timeout_s = family->experiment->protocol.timeout_s * HELPER_PATIENCE;
    struct buffer *views = arena_new(maker->arena, family->buffers.count, sizeof *views);
    for (size_t i = 0; i < family->buffers.count; i++)
        views[i] = helpers_view(buffers[i], scope, family->buffers.items[i].scope == scope);
    struct operation operation;
    if (!jobs_make_operation(maker, scope, views, &operation, error))
        return NULL;
    EACH(argument, operation.arguments) {
        if (argument->kind != ARGUMENT_BUFFER)
            continue;
        const struct buffer *view = &views[argument->buffer];
        for (argument->buffer = 0; argument->buffer < job->buffers.count; argument->buffer++)
            if (job->buffers.items[argument->buffer].name == view->name)
                break;
        if (argument->buffer == job->buffers.count)
            LIST_ADD(maker->arena, job->buffers, *view);
    }
    if (!add_operation(maker, scope, job, operation, error))
        return NULL;
    job->output_prefix =
        arena_format(maker->arena, "%s/%016" PRIx64 ".", maker->scratch, job_key(job));
    return adopt_outputs(maker, scope, job, buffers, error) ? job : NULL;
}

static struct job *make_case(const struct job_maker *maker, const struct buffer *buffers,
                             struct error *error) {
    struct family *family = maker->family;
    const struct protocol *protocol = &family->experiment->protocol;
    const struct symbol *symbols = family->symbols.all.items;
    struct job *job = arena_new(maker->arena, 1, sizeof *job);
    job->backend = family_backend(family);
    job->has_reference = family->tasks[SCOPE_REFERENCE].section != NULL;
    for (size_t i = 0; i < family->buffers.count && family->buffers.items[i].scope == SCOPE_CASE;
         i++)
        LIST_ADD(maker->arena, job->buffers, buffers[i]);
    int cache = 0, timer = 0;
    struct operation operation;
    bool ok =
        point_choice(&family->point, family->cache, symbols[family->cache].words, &cache, error) &&
        point_choice(&family->point, family->timer, symbols[family->timer].words, &timer, error) &&
        jobs_make_operation(maker, SCOPE_CASE, buffers, &operation, error) &&
        add_operation(maker, SCOPE_CASE, job, operation, error);
    job->sampling =
        (struct sampling){protocol->repetitions, protocol->warmup, (enum cache_mode)cache,
                          (enum timer)timer, protocol->timeout_s};
    return ok ? job : NULL;
}

bool jobs_make(const struct job_maker *maker, struct case_jobs *jobs, struct error *error) {
    const struct family *family = maker->family;
    struct buffer *buffers = arena_new(maker->arena, family->buffers.count, sizeof *buffers);
    *jobs = (struct case_jobs){0};
    for (size_t i = 0; i < family->buffers.count; i++)
        if (!jobs_make_buffer(maker, &family->buffers.items[i], &buffers[i], error))
            return false;
    for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++)
        if (family->tasks[scope].section &&
            !(jobs->of[scope] = make_helper(maker, scope, buffers, error)))
            return false;
    jobs->of[SCOPE_CASE] = make_case(maker, buffers, error);
    return jobs->of[SCOPE_CASE] != NULL;
}
