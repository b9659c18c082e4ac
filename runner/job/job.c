#include "job/job.h"

#include "base/text.h"

const char *const array_library_names[] = {"numpy", "torch", "cupy"};

/* A pixel's channels are the shape's last dimension, or else a factor of it. */
size_t image_extent(const struct buffer *buffer, size_t *extent) {
    size_t rank = buffer->rank, channels = buffer->image.channels;
    bool has_own_dimension = channels > 1 && rank > 1 && buffer->shape[rank - 1] == channels;
    rank -= has_own_dimension;
    for (size_t i = 0; i < 3; i++)
        extent[i] = i < rank ? buffer->shape[rank - 1 - i] : 1;
    extent[0] /= has_own_dimension ? 1 : channels;
    return rank;
}

bool job_has_python(const struct job *job) {
    return LIST_ANY(entry, job->programs, entry->program->language == LANGUAGE_PYTHON);
}

bool job_computes_on_host(const struct job *job) {
    return LIST_ANY(operation, job->operations, operation->uses_host_memory);
}

bool job_places_pages(const struct job *job) {
    return LIST_ANY(buffer, job->buffers, page_placement_is_stated(&buffer->pages));
}

bool job_is_sequence(const struct job *job) {
    const struct operation *first = job->operations.items;
    return job->operations.count > 1 || job->is_graph || first->kind != OPERATION_KERNEL ||
           first->stream;
}

bool job_has_host_work(const struct job *job) {
    EACH(operation, job->operations) {
        size_t pageable = 0;
        EACH_LEAF(argument, operation->arguments)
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

bool input_differs(const struct job *job, size_t input) {
    for (size_t i = 0; i < job->buffers.count; i++) {
        const struct buffer_init *first = &job->buffers.items[i].init,
                                 *other = &job_input(job, input).buffers[i].init;
        if (first->seed != other->seed || !string_equal(first->file.path, other->file.path))
            return true;
    }
    return false;
}

bool input_is_harder(const struct job *job, size_t input) {
    for (size_t i = 0; i < job->buffers.count; i++)
        if (init_is_harder(job_input(job, input).buffers[i].init.kind))
            return true;
    return false;
}

void input_explain(const struct job *job, size_t input, bool with_advice, struct failure *failure) {
    if (!status_is_failure(failure->status) || !input_differs(job, input))
        return;
    struct text harder = {0};
    bool is_spiked = false;
    for (size_t i = 0; i < job->buffers.count; i++) {
        enum init_kind kind = job_input(job, input).buffers[i].init.kind;
        is_spiked |= kind == INIT_SPIKED;
        if (init_is_harder(kind) && !job->buffers.items[i].is_copy)
            text_add_item(&harder, " and ", job->buffers.items[i].name);
    }
    failure->status = STATUS_WRONG;
    if (harder.length)
        failure_explain(failure, "; this was on %s signed and larger values in %s",
                        is_spiked ? "a third input, with a few" : "the second input, with",
                        harder.bytes);
    else
        failure_explain(failure, "; this was on %s",
                        input == SECOND_INPUT ? "the second input, another random draw"
                                              : "a further draw of the random input");
    if (harder.length && with_advice)
        failure_explain(failure, " (if the kernel need not handle those, add 'init: random' to %s)",
                        harder.bytes);
    text_release(&harder);
}

struct program program_with_flags(const struct program *program, string_list flags,
                                  struct arena *arena) {
    struct program changed = *program;
    changed.flags = (string_list){0};
    EACH(flag, program->flags)
        LIST_ADD(arena, changed.flags, *flag);
    EACH(flag, flags)
        if (*flag)
            LIST_ADD(arena, changed.flags, *flag);
    return changed;
}

/* Sets *previous to NULL on passing it. */
static struct argument *find_leaf(argument_list arguments, const struct argument **previous) {
    EACH(argument, arguments) {
        struct argument *leaf = argument->members.count ? find_leaf(argument->members, previous)
                                : *previous             ? NULL
                                                        : argument;
        if (leaf)
            return leaf;
        if (argument == *previous)
            *previous = NULL;
    }
    return NULL;
}

struct argument *argument_next_leaf(argument_list arguments, const struct argument *previous) {
    return find_leaf(arguments, &previous);
}
