#include "plan/lower/operation.h"

#include "backend/registry.h"
#include "job/buffer_init.h"

/* Gives the size in bytes, or `fallback` if the file does not state it. */
static bool read_copy_size(struct bindings *bindings, const struct step *step, int which,
                           size_t unit, size_t fallback, size_t *size, struct error *error) {
    const struct expr *expr = step->sizes[which];
    struct value value;
    *size = fallback;
    return !expr || (bindings_evaluate(bindings, expr, &value, error) &&
                     value_to_size(value, 1, "a copy's size", expr->at, size, error) &&
                     (!__builtin_mul_overflow(*size, unit, size) ||
                      error_at(error, expr->at, "the size overflows")));
}

static bool check_bounds(const struct region *region, size_t pitch, const struct argument *end,
                         const struct buffer *buffer, struct location at, struct error *error) {
    if (pitch < region->width)
        return error_at(error, at, "a pitch cannot be less than the width");
    double last =
        (double)end->offset + (double)(region->height - 1) * (double)pitch + (double)region->width;
    return last <= (double)buffer_bytes(buffer) ||
           error_at(error, at, "the copy needs %.0f elements of '%s', which has %zu",
                    last / (double)dtypes[buffer->type].size, buffer->name, buffer->count);
}

/* Rows of one matrix can interleave without touching, so the rows are compared one by one. */
static bool rows_overlap(const struct region *region, size_t from, size_t to) {
    for (size_t read = 0, written = 0; read < region->height && written < region->height;) {
        size_t source = from + read * region->from_pitch, target = to + written * region->to_pitch;
        if (source < target + region->width && target < source + region->width)
            return true;
        *(source < target ? &read : &written) += 1;
    }
    return false;
}

static bool make_region(struct bindings *bindings, const struct step *step, const struct job *job,
                        struct operation *operation, struct error *error) {
    const struct argument *from = &operation->arguments.items[0], *to = from + 1;
    const struct buffer *source = &job->buffers.items[from->buffer],
                        *target = &job->buffers.items[to->buffer];
    struct location at = node_get(step->own, "copy")->at;
    struct region *region = &operation->region;
    size_t unit = dtypes[source->type].size;
    if (source->type != target->type)
        return error_at(error, at, "a copy does not convert: '%s' is of %s, and '%s' of %s",
                        source->name, dtypes[source->type].name, target->name,
                        dtypes[target->type].name);
    if (target->role == ROLE_IN) {
        error_at(error, at, "the copy changes '%s', whose role is in", target->name);
        return error_hint(error, "give it role: scratch, out or inout");
    }
    if (!read_copy_size(bindings, step, COPY_COUNT, unit, buffer_bytes(source) - from->offset,
                        &region->width, error) ||
        !read_copy_size(bindings, step, COPY_WIDTH, unit, region->width, &region->width, error) ||
        !read_copy_size(bindings, step, COPY_HEIGHT, 1, 1, &region->height, error) ||
        !read_copy_size(bindings, step, COPY_FROM_PITCH, unit, region->width, &region->from_pitch,
                        error) ||
        !read_copy_size(bindings, step, COPY_TO_PITCH, unit, region->width, &region->to_pitch,
                        error) ||
        !check_bounds(region, region->from_pitch, from, source, at, error) ||
        !check_bounds(region, region->to_pitch, to, target, at, error))
        return false;
    if (source != target || !rows_overlap(region, from->offset, to->offset))
        return true;
    error_at(error, at, "the copy's source and destination overlap in '%s'", source->name);
    return error_hint(error, "go through a scratch buffer");
}

static bool locate(struct bindings *bindings, const struct expr *expr, size_t *buffer,
                   double *offset, struct error *error) {
    struct expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_NAME) {
        *buffer = expr->slot - bindings->symbols->all.count;
        return true;
    }
    if (expr->kind == EXPR_IF) {
        bool holds;
        return bindings_test(bindings, operands[0], &holds, error) &&
               locate(bindings, operands[holds ? 1 : 2], buffer, offset, error);
    }
    struct value step;
    if (!bindings_number(bindings, operands[1], "an offset", &step, error))
        return false;
    *offset += expr->kind == EXPR_ADD ? value_real(step) : -value_real(step);
    return locate(bindings, operands[0], buffer, offset, error);
}

static bool make_pointer(struct bindings *bindings, const struct expr *expr,
                         const struct buffer *buffers, struct argument *argument,
                         struct error *error) {
    double sum = 0;
    size_t offset;
    if (!locate(bindings, expr, &argument->buffer, &sum, error) ||
        !value_to_size(value_number(sum), 0, "an offset", expr->at, &offset, error))
        return false;
    const struct buffer *buffer = &buffers[argument->buffer];
    argument->offset = offset * dtypes[buffer->type].size;
    if (offset >= buffer->count)
        return error_at(error, expr->at,
                        "the offset %zu is past the end of '%s', which has %zu elements", offset,
                        buffer->name, buffer->count);
    return !offset || !placement_is_table(buffer->placement) ||
           error_at(error, expr->at, "a buffer in %s memory cannot be passed with an offset",
                    placement_names[buffer->placement]);
}

static bool make_argument(struct bindings *bindings, const struct argument_spec *spec,
                          const struct buffer *buffers, struct argument *argument,
                          struct error *error) {
    struct value value;
    *argument = (struct argument){spec->kind, .text = spec->text};
    if (spec->kind == ARGUMENT_STREAM)
        return true;
    if (spec->kind == ARGUMENT_BUFFER)
        return make_pointer(bindings, spec->expr, buffers, argument, error);
    if (spec->kind == ARGUMENT_LOCAL)
        return bindings_evaluate(bindings, spec->expr, &value, error) &&
               value_to_size(value, 1, "a local array's size", spec->expr->at,
                             &argument->local_bytes, error);
    if (!bindings_type(bindings, spec->type, &argument->type, error) ||
        !bindings_element(bindings, spec->expr, argument->type, &value, error))
        return false;
    argument->scalar = element_bits(argument->type, value);
    return true;
}

static bool read_size(struct bindings *bindings, size_t slot, size_t least, size_t *size,
                      struct error *error) {
    const struct symbol *symbol = &bindings->symbols->all.items[slot];
    struct value value;
    return bindings_read(bindings, slot, &value, error) &&
           value_to_size(value, least, symbol->name, symbol->at, size, error);
}

static bool read_shape(struct bindings *bindings, size_t slot, size_t *sizes, struct error *error) {
    for (size_t i = 0; i < SHAPE_DIMENSIONS; i++)
        if (!read_size(bindings, slot + i, 1, &sizes[i], error))
            return false;
    return true;
}

static bool make_geometry(struct bindings *bindings, const struct launch_spec *spec,
                          struct launch *launch, struct error *error) {
    struct value block_x;
    if (!bindings_read(bindings, spec->block, &block_x, error) ||
        !read_shape(bindings, spec->items, launch->items, error))
        return false;
    if (!value_equal(block_x, value_word("auto")))
        return read_shape(bindings, spec->block, launch->block, error) &&
               read_shape(bindings, spec->grid, launch->grid, error);
    if (launch_has_items(spec))
        return true;
    error_at(error, bindings->symbols->all.items[spec->grid].at,
             "a grid needs a block size, and the block is 'auto'");
    return error_hint(error, "give 'block' a size, or write 'items' in place of 'grid'");
}

static bool make_stream(struct bindings *bindings, const struct expr *expr, unsigned *stream,
                        struct error *error) {
    struct value value;
    size_t number = 0;
    if (!expr)
        return true;
    if (!bindings_evaluate(bindings, expr, &value, error) ||
        !value_to_size(value, 0, "a stream", expr->at, &number, error))
        return false;
    *stream = (unsigned)number + 1;
    return number + 1 < STREAM_COUNT ||
           error_at(error, expr->at, "streams go from 0 to %d, and here it is %zu",
                    STREAM_COUNT - 2, number);
}

static bool check_reachable(const struct buffer *buffer, const struct step *step,
                            struct location at, struct error *error) {
    if (buffer->placement == PLACEMENT_HOST && step->kind == OPERATION_KERNEL) {
        error_at(error, at, "a kernel cannot reach '%s' in host memory", buffer->name);
        return error_hint(error, "copy it to another buffer first, or make it pinned");
    }
    return !placement_is_table(buffer->placement) || step->kind != OPERATION_CALL ||
           error_at(error, at, "a call cannot take '%s' in %s memory", buffer->name,
                    placement_names[buffer->placement]);
}

bool jobs_make_operation(const struct job_maker *maker, const struct step *step,
                         const struct job *job, struct operation *operation, struct error *error) {
    struct bindings *bindings = maker->bindings;
    bool takes_stream = false, sees_host_memory = false;
    *operation = (struct operation){.kind = step->kind};
    EACH(spec, step->arguments) {
        struct argument argument;
        if (!make_argument(bindings, spec, job->buffers.items, &argument, error))
            return false;
        LIST_ADD(maker->arena, operation->arguments, argument);
        takes_stream |= argument.kind == ARGUMENT_STREAM;
        if (argument.kind != ARGUMENT_BUFFER)
            continue;
        const struct buffer *buffer = &job->buffers.items[argument.buffer];
        if (!check_reachable(buffer, step, spec->expr->at, error))
            return false;
        sees_host_memory |= placement_is_on_host(buffer->placement);
    }
    operation->waits =
        step->kind == OPERATION_CALL && (!takes_stream || (sees_host_memory && !step->stream));
    if (!make_stream(bindings, step->stream, &operation->stream, error))
        return false;
    struct launch *launch = &operation->launch;
    if (step->kind == OPERATION_COPY)
        return make_region(bindings, step, job, operation, error);
    if (!backends[job->backend]->has_grids)
        return read_size(bindings, step->launch.threads, 1, &launch->threads, error);
    return step->kind == OPERATION_CALL ||
           (make_geometry(bindings, &step->launch, launch, error) &&
            read_size(bindings, step->launch.shared, 0, &launch->shared_bytes, error));
}
