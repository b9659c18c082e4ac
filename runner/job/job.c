#include "job/job.h"

bool job_is_sequence(const struct job *job) {
    const struct operation *first = job->operations.items;
    return job->operations.count > 1 || first->kind != OPERATION_KERNEL || first->stream;
}

bool job_has_host_work(const struct job *job) {
    EACH(operation, job->operations) {
        size_t pageable = 0;
        EACH(argument, operation->arguments)
            pageable += argument->kind == ARGUMENT_BUFFER &&
                        job->buffers.items[argument->buffer].placement == PLACEMENT_HOST;
        if (operation->kind == OPERATION_CALL || pageable)
            return true;
    }
    return false;
}

bool job_has_calls(const struct job *job) {
    EACH(operation, job->operations)
        if (operation->kind == OPERATION_CALL)
            return true;
    return false;
}
