#include "job/input.h"

#include "base/text.h"

bool input_differs(const struct job *job, size_t input) {
    for (size_t i = 0; i < job->buffers.count; i++) {
        const struct content *first = &job->buffers.items[i].init,
                             *other = &job_input(job, input).buffers[i].init;
        if (first->seed != other->seed || !string_equal(first->file.path, other->file.path))
            return true;
    }
    return false;
}

bool input_is_harder(const struct job *job, size_t input) {
    for (size_t i = 0; i < job->buffers.count; i++)
        if (job_input(job, input).buffers[i].init.kind == CONTENT_HARDER)
            return true;
    return false;
}

void input_explain(const struct job *job, size_t input, bool with_advice, struct failure *failure) {
    if (!status_is_failure(failure->status) || !input_differs(job, input))
        return;
    struct text harder = {0};
    for (size_t i = 0; i < job->buffers.count; i++)
        if (job_input(job, input).buffers[i].init.kind == CONTENT_HARDER)
            text_add_item(&harder, " and ", job->buffers.items[i].name);
    failure->status = STATUS_WRONG;
    if (input != SECOND_INPUT)
        failure_explain(failure, "; this was on a further draw of the random input");
    else if (!harder.length)
        failure_explain(failure, "; this was on the second input, another random draw");
    else
        failure_explain(failure,
                        "; this was on the second input, with signed and larger values in %s",
                        harder.bytes);
    if (harder.length && with_advice)
        failure_explain(failure, " (if the kernel need not handle those, add 'init: random' to %s)",
                        harder.bytes);
    text_release(&harder);
}
