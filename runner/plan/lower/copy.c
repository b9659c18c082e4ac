/* A copy's rows, evaluated and held against its two buffers. */
#include "plan/lower/job.h"

/* In bytes; `fallback` if the file does not say. */
static bool read_size(struct bindings *bindings, const struct step *step, int which, size_t unit,
                      size_t fallback, size_t *size, struct error *error) {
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
        (double)end->bytes + (double)(region->height - 1) * (double)pitch + (double)region->width;
    return last <= (double)buffer_bytes(buffer) ||
           error_at(error, at, "the copy needs %.0f elements of '%s', which has %zu",
                    last / (double)dtypes[buffer->type].size, buffer->name, buffer->count);
}

/* Rows of one matrix interleave without touching, so their spans alone do not tell. */
static bool rows_overlap(const struct region *region, size_t from, size_t to) {
    for (size_t read = 0, written = 0; read < region->height && written < region->height;) {
        size_t source = from + read * region->from_pitch, target = to + written * region->to_pitch;
        if (source < target + region->width && target < source + region->width)
            return true;
        *(source < target ? &read : &written) += 1;
    }
    return false;
}

bool jobs_make_region(struct bindings *bindings, const struct step *step, const struct job *job,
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
    if (!read_size(bindings, step, COPY_COUNT, unit, buffer_bytes(source) - from->bytes,
                   &region->width, error) ||
        !read_size(bindings, step, COPY_WIDTH, unit, region->width, &region->width, error) ||
        !read_size(bindings, step, COPY_HEIGHT, 1, 1, &region->height, error) ||
        !read_size(bindings, step, COPY_FROM_PITCH, unit, region->width, &region->from_pitch,
                   error) ||
        !read_size(bindings, step, COPY_TO_PITCH, unit, region->width, &region->to_pitch, error) ||
        !check_bounds(region, region->from_pitch, from, source, at, error) ||
        !check_bounds(region, region->to_pitch, to, target, at, error))
        return false;
    if (source != target || !rows_overlap(region, from->bytes, to->bytes))
        return true;
    error_at(error, at, "the copy's source and destination overlap in '%s'", source->name);
    return error_hint(error, "go through a scratch buffer");
}
