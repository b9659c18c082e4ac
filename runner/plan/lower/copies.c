#include "plan/lower/copies.h"

#include "base/text.h"

/* `due` has, for each buffer, the copy that would bring its two forms up to date. */
static void mark_arguments(const struct job *job, argument_list arguments, bool is_image,
                           enum image_copy *due, enum image_copy *due_after) {
    EACH(argument, arguments) {
        bool only_reads = argument->kind == ARGUMENT_IMAGE && !argument->sampler.is_writable;
        mark_arguments(job, argument->members, argument->kind == ARGUMENT_IMAGE, due,
                       only_reads ? NULL : due_after);
        const struct buffer *buffer = &job->buffers.items[argument->buffer];
        if (argument->kind != ARGUMENT_BUFFER || !buffer->image.channels || buffer->role == ROLE_IN)
            continue;
        if (due[argument->buffer] == (is_image ? IMAGE_COPY_TO_IMAGE : IMAGE_COPY_TO_BUFFER)) {
            argument->image_copy = due[argument->buffer];
            due[argument->buffer] = IMAGE_COPY_NONE;
        }
        if (due_after)
            due_after[argument->buffer] = is_image ? IMAGE_COPY_TO_BUFFER : IMAGE_COPY_TO_IMAGE;
    }
}

void copies_mark_images(struct job *job, struct arena *arena) {
    size_t count = job->buffers.count;
    bool has_images = false;
    EACH(buffer, job->buffers)
        has_images |= buffer->image.channels > 0;
    if (!has_images)
        return;
    enum image_copy *due = arena_new(arena, 2 * count, sizeof *due), *due_after = due + count;
    EACH(operation, job->operations) {
        mark_arguments(job, operation->arguments, false, due, due_after);
        for (size_t i = 0; i < count; i++) {
            due[i] = due_after[i] ? due_after[i] : due[i];
            due_after[i] = IMAGE_COPY_NONE;
        }
    }
    for (size_t i = 0; i < count; i++)
        job->buffers.items[i].image.has_result = due[i] == IMAGE_COPY_TO_BUFFER;
}

/* Returns the position of the buffer's host copy, which is added to the job if it is new. In a
 * case, the copy of an input is an input too, so that a change to it is found. */
static size_t host_copy_of(struct job *job, size_t position, bool is_case, struct arena *arena) {
    const struct buffer *buffer = &job->buffers.items[position];
    struct buffer copy = {arena_format(arena, "the host's %s", buffer->name),
                          buffer->type,
                          buffer->count,
                          ROLE_SCRATCH,
                          PLACEMENT_HOST,
                          .rank = 1,
                          .shape = {buffer->count}};
    if (is_case && buffer->role == ROLE_IN) {
        copy.role = ROLE_IN;
        copy.init = buffer->init;
    }
    for (size_t i = 0; i < job->buffers.count; i++)
        if (string_equal(job->buffers.items[i].name, copy.name))
            return i;
    LIST_ADD(arena, job->buffers, copy);
    return job->buffers.count - 1;
}

static void add_copy(struct job *job, const struct operation *call, size_t from, size_t to,
                     struct arena *arena) {
    size_t bytes = buffer_bytes(&job->buffers.items[from]);
    struct operation copy = {OPERATION_COPY, call->step, .stream = call->stream,
                             .device = call->device, .region = {bytes, 1, bytes, bytes}};
    LIST_ADD(arena, copy.arguments, (struct argument){ARGUMENT_BUFFER, "", .buffer = from});
    LIST_ADD(arena, copy.arguments, (struct argument){ARGUMENT_BUFFER, "", .buffer = to});
    LIST_ADD(arena, job->operations, copy);
}

void copies_stage_on_host(struct job *job, bool is_case, struct arena *arena) {
    struct operation call = job->operations.items[--job->operations.count];
    size_t count = job->buffers.count, *copies = arena_new(arena, count, sizeof *copies);
    EACH_LEAF(argument, call.arguments) {
        size_t position = argument->buffer;
        if (argument->kind != ARGUMENT_BUFFER ||
            placement_is_on_host(job->buffers.items[position].placement))
            continue;
        if (!copies[position]) {
            copies[position] = host_copy_of(job, position, is_case, arena);
            add_copy(job, &call, position, copies[position], arena);
        }
        argument->buffer = copies[position];
    }
    LIST_ADD(arena, job->operations, call);
    for (size_t i = 0; i < count; i++)
        if (copies[i] && job->buffers.items[i].role != ROLE_IN)
            add_copy(job, &call, copies[i], i, arena);
}
