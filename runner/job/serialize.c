#include "job/serialize.h"

#include "base/hash.h"

static void wire_value(struct wire *wire, struct value *value) {
    WIRE(wire, value->kind);
    WIRE(wire, value->is_floating);
    WIRE(wire, value->is_negative_zero);
    if (value->kind == VALUE_WORD)
        wire_string(wire, &value->word);
    else if (value->kind != VALUE_NONE)
        WIRE(wire, value->integer);
}

static void wire_expr(struct wire *wire, struct expr **expr) {
    if (wire->arena)
        *expr = arena_new(wire->arena, 1, sizeof **expr);
    WIRE(wire, (*expr)->kind);
    WIRE(wire, (*expr)->slot);
    wire_value(wire, &(*expr)->value);
    WIRE_LIST(wire, (*expr)->operands);
    EACH(operand, (*expr)->operands)
        wire_expr(wire, operand);
}

static void wire_data_file(struct wire *wire, struct data_file *file) {
    wire_string(wire, &file->path);
    WIRE(wire, file->offset);
}

static void wire_content(struct wire *wire, struct content *content) {
    WIRE(wire, content->kind);
    WIRE(wire, content->seed);
    wire_value(wire, &content->from);
    wire_value(wire, &content->to);
    if (content->kind == CONTENT_FORMULA)
        wire_expr(wire, &content->formula);
    wire_data_file(wire, &content->file);
}

static void wire_buffer(struct wire *wire, struct buffer *buffer) {
    wire_string(wire, &buffer->name);
    WIRE(wire, buffer->type);
    WIRE(wire, buffer->count);
    WIRE(wire, buffer->role);
    WIRE(wire, buffer->placement);
    WIRE(wire, buffer->placement_is_stated);
    wire_string(wire, &buffer->symbol);
    wire_content(wire, &buffer->init);
    WIRE(wire, buffer->check);
    wire_data_file(wire, &buffer->expected);
    wire_string(wire, &buffer->sensitivity);
    WIRE(wire, buffer->rtol);
    WIRE(wire, buffer->atol);
    WIRE(wire, buffer->outliers);
    WIRE(wire, buffer->has_any_order);
}

static void wire_input(struct wire *wire, struct input *input, size_t buffer_count) {
    if (wire->arena)
        input->buffers = arena_new(wire->arena, buffer_count, sizeof *input->buffers);
    for (size_t i = 0; i < buffer_count; i++)
        wire_buffer(wire, &input->buffers[i]);
    WIRE(wire, input->is_only_timed);
}

static void wire_sampling(struct wire *wire, struct sampling *sampling) {
    WIRE(wire, sampling->repetitions);
    WIRE(wire, sampling->warmup);
    WIRE(wire, sampling->is_on_unseen_inputs);
    WIRE(wire, sampling->cache);
    WIRE(wire, sampling->timer);
    WIRE(wire, sampling->timeout_s);
}

static void wire_operation(struct wire *wire, struct operation *operation) {
    WIRE(wire, operation->kind);
    WIRE(wire, operation->step);
    WIRE(wire, operation->program);
    WIRE(wire, operation->stream);
    WIRE(wire, operation->waits);
    WIRE_LIST(wire, operation->arguments);
    EACH(argument, operation->arguments) {
        WIRE(wire, argument->kind);
        wire_string(wire, &argument->text);
        WIRE(wire, argument->buffer);
        WIRE(wire, argument->bytes);
        WIRE(wire, argument->type);
        WIRE(wire, argument->scalar);
    }
    WIRE(wire, operation->launch);
    WIRE(wire, operation->region);
}

void wire_job(struct wire *wire, struct job *job) {
    WIRE(wire, job->backend);
    WIRE_LIST(wire, job->buffers);
    EACH(buffer, job->buffers)
        wire_buffer(wire, buffer);
    WIRE_LIST(wire, job->other_inputs);
    EACH(input, job->other_inputs)
        wire_input(wire, input, job->buffers.count);
    WIRE_LIST(wire, job->programs);
    EACH(program, job->programs)
        WIRE(wire, program->key);
    wire_strings(wire, &job->step_names);
    WIRE_LIST(wire, job->operations);
    EACH(operation, job->operations)
        wire_operation(wire, operation);
    wire_sampling(wire, &job->sampling);
    wire_strings(wire, &job->observed);
    wire_string(wire, &job->output_prefix);
    WIRE(wire, job->finds_sensitivity);
    bool has_check = job->check != NULL;
    WIRE(wire, has_check);
    if (has_check && wire->arena)
        job->check = arena_new(wire->arena, 1, sizeof *job->check);
    if (has_check && job->check)
        wire_job(wire, job->check);
}

/* What decides the binary. Where the files lie does not, so a moved checkout keeps its cache. */
static void wire_program_contents(struct wire *wire, struct program *program) {
    WIRE(wire, program->backend);
    wire_string(wire, &program->source);
    WIRE(wire, program->is_embedded);
    WIRE(wire, program->is_host_code);
    wire_string(wire, &program->kernel);
    wire_string(wire, &program->compiler);
    wire_strings(wire, &program->flags);
    wire_strings(wire, &program->libs);
    WIRE_LIST(wire, program->defines);
    EACH(define, program->defines) {
        wire_string(wire, &define->name);
        wire_value(wire, &define->value);
    }
    WIRE_LIST(wire, program->tables);
    EACH(table, program->tables) {
        wire_string(wire, &table->name);
        WIRE(wire, table->type);
        WIRE(wire, table->placement);
        WIRE(wire, table->count);
    }
    WIRE(wire, program->files_hash);
    WIRE(wire, program->symbols_hash);
    WIRE(wire, program->has_hidden_inputs);
    WIRE(wire, program->uses_caches);
}

void wire_program(struct wire *wire, struct program *program) {
    wire_program_contents(wire, program);
    wire_string(wire, &program->folder);
    wire_strings(wire, &program->files);
}

void wire_device(struct wire *wire, struct device_info *device) {
    WIRE(wire, device->backend);
    WIRE(wire, device->index);
    wire_string(wire, &device->name);
    wire_string(wire, &device->uuid);
    wire_string(wire, &device->driver);
    wire_string(wire, &device->target);
    WIRE(wire, device->is_gpu);
    WIRE(wire, device->has_double);
    WIRE(wire, device->compiles_in_context);
    WIRE(wire, device->builds_at_launch);
    WIRE(wire, device->is_sanitized);
    WIRE(wire, device->limits);
    WIRE(wire, device->max_block);
    WIRE(wire, device->max_grid);
    WIRE(wire, device->constant_bytes);
    WIRE(wire, device->largest_buffer_bytes);
    WIRE(wire, device->texture_elements);
    WIRE(wire, device->peak_gb_per_s);
}

void wire_devices(struct wire *wire, device_list *devices) {
    WIRE_LIST(wire, *devices);
    EACH(device, *devices)
        wire_device(wire, device);
}

static void wire_numbers(struct wire *wire, number_list *numbers) {
    WIRE_LIST(wire, *numbers);
    EACH(number, *numbers)
        WIRE(wire, *number);
}

void wire_measurement(struct wire *wire, struct measurement *measurement) {
    WIRE(wire, measurement->status);
    wire_string(wire, &measurement->reason);
    WIRE(wire, measurement->timer);
    wire_numbers(wire, &measurement->times_us);
    WIRE_LIST(wire, measurement->steps);
    EACH(step, measurement->steps) {
        wire_string(wire, &step->name);
        WIRE(wire, step->kind);
        WIRE(wire, step->count);
        WIRE(wire, step->time_us);
    }
    WIRE(wire, measurement->warnings);
    WIRE(wire, measurement->facts);
    WIRE(wire, measurement->need);
    wire_numbers(wire, &measurement->readings);
    wire_strings(wire, &measurement->notes);
}

static uint64_t finish_key(struct wire *wire) {
    uint64_t key = hash_bytes(0, wire->bytes.bytes, wire->bytes.length);
    wire_release(wire);
    return key;
}

/* A wire that writes changes nothing, so these may cast const away. */

uint64_t job_key(const struct job *job) {
    struct wire wire = {0};
    wire_job(&wire, (struct job *)job);
    return finish_key(&wire);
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

uint64_t program_key(const struct program *program) {
    struct wire wire = {0};
    wire_program_contents(&wire, (struct program *)program);
    return finish_key(&wire);
}

uint64_t buffer_key(const struct buffer *buffer) {
    struct wire wire = {0};
    wire_buffer(&wire, (struct buffer *)buffer);
    return finish_key(&wire);
}
