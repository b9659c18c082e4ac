#include "job/serialize.h"

#include "base/hash.h"
#include "job/protocol.h"

static void serialize_value(struct serializer *serializer, struct value *value) {
    SERIALIZE(serializer, value->kind);
    SERIALIZE(serializer, value->is_floating);
    SERIALIZE(serializer, value->is_negative_zero);
    if (value->kind == VALUE_WORD)
        serialize_string(serializer, &value->word);
    else if (value->kind != VALUE_NONE)
        SERIALIZE(serializer, value->integer);
}

static void serialize_expr(struct serializer *serializer, struct expr **expr) {
    if (serializer->arena)
        *expr = arena_new(serializer->arena, 1, sizeof **expr);
    SERIALIZE(serializer, (*expr)->kind);
    SERIALIZE(serializer, (*expr)->slot);
    serialize_value(serializer, &(*expr)->value);
    SERIALIZE_LIST(serializer, (*expr)->operands);
    EACH(operand, (*expr)->operands)
        serialize_expr(serializer, operand);
}

static void serialize_data_file(struct serializer *serializer, struct data_file *file) {
    serialize_string(serializer, &file->path);
    SERIALIZE(serializer, file->offset);
}

static void serialize_init(struct serializer *serializer, struct buffer_init *init) {
    SERIALIZE(serializer, init->kind);
    SERIALIZE(serializer, init->seed);
    serialize_value(serializer, &init->from);
    serialize_value(serializer, &init->to);
    if (init->kind == INIT_FORMULA)
        serialize_expr(serializer, &init->formula);
    bool has_imaginary = init->imaginary != NULL;
    SERIALIZE(serializer, has_imaginary);
    if (serializer->arena ? has_imaginary : init->imaginary != NULL)
        serialize_expr(serializer, &init->imaginary);
    serialize_data_file(serializer, &init->file);
}

static void serialize_buffer(struct serializer *serializer, struct buffer *buffer) {
    serialize_string(serializer, &buffer->name);
    SERIALIZE(serializer, buffer->type);
    SERIALIZE(serializer, buffer->count);
    SERIALIZE(serializer, buffer->rank);
    SERIALIZE(serializer, buffer->shape);
    SERIALIZE(serializer, buffer->role);
    SERIALIZE(serializer, buffer->placement);
    SERIALIZE(serializer, buffer->placement_is_stated);
    serialize_string(serializer, &buffer->symbol);
    SERIALIZE(serializer, buffer->image.channels);
    SERIALIZE(serializer, buffer->image.is_scaled);
    SERIALIZE(serializer, buffer->image.has_result);
    serialize_init(serializer, &buffer->init);
    SERIALIZE(serializer, buffer->check);
    serialize_data_file(serializer, &buffer->expected);
    serialize_string(serializer, &buffer->sensitivity);
    SERIALIZE(serializer, buffer->rtol);
    SERIALIZE(serializer, buffer->atol);
    SERIALIZE(serializer, buffer->outliers);
    SERIALIZE(serializer, buffer->has_any_order);
    SERIALIZE(serializer, buffer->device);
    SERIALIZE(serializer, buffer->is_copy);
    SERIALIZE(serializer, buffer->pages.policy);
    SERIALIZE(serializer, buffer->pages.node);
    SERIALIZE(serializer, buffer->pages.size);
    SERIALIZE(serializer, buffer->pages.team.threads);
    SERIALIZE(serializer, buffer->pages.team.pinning);
    SERIALIZE(serializer, buffer->pages.team.shares_cores);
}

static void serialize_input(struct serializer *serializer, struct input *input,
                            size_t buffer_count) {
    if (serializer->arena)
        input->buffers = arena_new(serializer->arena, buffer_count, sizeof *input->buffers);
    for (size_t i = 0; i < buffer_count; i++)
        serialize_buffer(serializer, &input->buffers[i]);
    SERIALIZE(serializer, input->is_only_timed);
}

static void serialize_sampling(struct serializer *serializer, struct sampling *sampling) {
    SERIALIZE(serializer, sampling->repetitions);
    SERIALIZE(serializer, sampling->warmup);
    SERIALIZE(serializer, sampling->is_on_unseen_inputs);
    SERIALIZE(serializer, sampling->cache);
    SERIALIZE(serializer, sampling->timer);
    SERIALIZE(serializer, sampling->timeout_s);
    SERIALIZE(serializer, sampling->hopeless_us);
}

static void serialize_arguments(struct serializer *serializer, argument_list *arguments) {
    SERIALIZE_LIST(serializer, *arguments);
    EACH(argument, *arguments) {
        SERIALIZE(serializer, argument->kind);
        serialize_string(serializer, &argument->text);
        SERIALIZE(serializer, argument->buffer);
        SERIALIZE(serializer, argument->offset);
        SERIALIZE(serializer, argument->local_bytes);
        SERIALIZE(serializer, argument->type);
        SERIALIZE(serializer, argument->scalar);
        serialize_arguments(serializer, &argument->members);
        SERIALIZE(serializer, argument->image_copy);
        SERIALIZE(serializer, argument->alignment);
        SERIALIZE(serializer, argument->tensor_map);
        SERIALIZE(serializer, argument->sampler.filter);
        SERIALIZE(serializer, argument->sampler.edge);
        SERIALIZE(serializer, argument->sampler.is_normalized);
        SERIALIZE(serializer, argument->sampler.is_writable);
    }
}

static void serialize_launch(struct serializer *serializer, struct launch *launch) {
    SERIALIZE(serializer, launch->block);
    SERIALIZE(serializer, launch->grid);
    SERIALIZE(serializer, launch->items);
    SERIALIZE(serializer, launch->shared_bytes);
    SERIALIZE(serializer, launch->threads);
    SERIALIZE(serializer, launch->pinning);
    SERIALIZE(serializer, launch->shares_cores);
    SERIALIZE(serializer, launch->cluster);
    SERIALIZE(serializer, launch->is_cooperative);
    SERIALIZE(serializer, launch->has_carveout);
    SERIALIZE(serializer, launch->carveout);
}

static void serialize_operation(struct serializer *serializer, struct operation *operation) {
    SERIALIZE(serializer, operation->kind);
    SERIALIZE(serializer, operation->step);
    SERIALIZE(serializer, operation->program);
    SERIALIZE(serializer, operation->stream);
    SERIALIZE(serializer, operation->waits);
    SERIALIZE(serializer, operation->device);
    SERIALIZE(serializer, operation->uses_host_memory);
    SERIALIZE(serializer, operation->is_beside);
    serialize_arguments(serializer, &operation->arguments);
    SERIALIZE(serializer, operation->result_count);
    serialize_launch(serializer, &operation->launch);
    SERIALIZE(serializer, operation->region);
}

static void serialize_job(struct serializer *serializer, struct job *job) {
    SERIALIZE(serializer, job->backend);
    SERIALIZE(serializer, job->device_count);
    SERIALIZE_LIST(serializer, job->buffers);
    EACH(buffer, job->buffers)
        serialize_buffer(serializer, buffer);
    SERIALIZE_LIST(serializer, job->other_inputs);
    EACH(input, job->other_inputs)
        serialize_input(serializer, input, job->buffers.count);
    SERIALIZE_LIST(serializer, job->programs);
    EACH(program, job->programs)
        SERIALIZE(serializer, program->key);
    serialize_strings(serializer, &job->step_names);
    SERIALIZE_LIST(serializer, job->operations);
    EACH(operation, job->operations)
        serialize_operation(serializer, operation);
    SERIALIZE(serializer, job->is_graph);
    serialize_sampling(serializer, &job->sampling);
    serialize_strings(serializer, &job->observed);
    serialize_string(serializer, &job->output_prefix);
    SERIALIZE(serializer, job->finds_sensitivity);
    bool has_check = job->check != NULL;
    SERIALIZE(serializer, has_check);
    if (has_check && serializer->arena)
        job->check = arena_new(serializer->arena, 1, sizeof *job->check);
    if (has_check && job->check)
        serialize_job(serializer, job->check);
}

/* The members that decide the binary. The files' places do not, so a moved checkout keeps its
 * cache. */
static void serialize_program_contents(struct serializer *serializer, struct program *program) {
    SERIALIZE(serializer, program->backend);
    SERIALIZE(serializer, program->language);
    serialize_string(serializer, &program->source);
    serialize_strings(serializer, &program->joined);
    SERIALIZE(serializer, program->is_embedded);
    SERIALIZE(serializer, program->is_host_code);
    serialize_string(serializer, &program->kernel);
    serialize_string(serializer, &program->compiler);
    SERIALIZE(serializer, program->arrays);
    serialize_string(serializer, &program->arguments);
    SERIALIZE(serializer, program->is_exact);
    serialize_strings(serializer, &program->flags);
    serialize_strings(serializer, &program->libs);
    SERIALIZE_LIST(serializer, program->defines);
    EACH(define, program->defines) {
        serialize_string(serializer, &define->name);
        serialize_value(serializer, &define->value);
    }
    SERIALIZE_LIST(serializer, program->tables);
    EACH(table, program->tables) {
        serialize_string(serializer, &table->name);
        SERIALIZE(serializer, table->type);
        SERIALIZE(serializer, table->placement);
        SERIALIZE(serializer, table->count);
    }
    SERIALIZE(serializer, program->files_hash);
    SERIALIZE(serializer, program->symbols_hash);
    SERIALIZE(serializer, program->takes_structs);
    SERIALIZE(serializer, program->has_hidden_inputs);
    SERIALIZE(serializer, program->uses_caches);
}

static void serialize_program(struct serializer *serializer, struct program *program) {
    serialize_program_contents(serializer, program);
    serialize_string(serializer, &program->folder);
    serialize_strings(serializer, &program->files);
}

static void serialize_device(struct serializer *serializer, struct device_info *device) {
    SERIALIZE(serializer, device->backend);
    SERIALIZE(serializer, device->index);
    SERIALIZE(serializer, device->hidden_before);
    serialize_string(serializer, &device->name);
    serialize_string(serializer, &device->uuid);
    serialize_string(serializer, &device->driver);
    serialize_string(serializer, &device->target);
    SERIALIZE(serializer, device->is_gpu);
    SERIALIZE(serializer, device->traits);
    SERIALIZE(serializer, device->features);
    SERIALIZE(serializer, device->tensor_map_alignment);
    SERIALIZE(serializer, device->tensor_types);
    SERIALIZE(serializer, device->has_double);
    SERIALIZE(serializer, device->compiles_in_context);
    SERIALIZE(serializer, device->builds_at_launch);
    SERIALIZE(serializer, device->is_sanitized);
    SERIALIZE(serializer, device->limits);
    SERIALIZE(serializer, device->max_block);
    SERIALIZE(serializer, device->max_grid);
    SERIALIZE(serializer, device->last_level_bytes);
    SERIALIZE(serializer, device->constant_bytes);
    SERIALIZE(serializer, device->largest_buffer_bytes);
    SERIALIZE(serializer, device->texture_elements);
    SERIALIZE(serializer, device->peak_gb_per_s);
}

void serialize_devices(struct serializer *serializer, device_list *devices) {
    SERIALIZE_LIST(serializer, *devices);
    EACH(device, *devices)
        serialize_device(serializer, device);
}

static void serialize_numbers(struct serializer *serializer, number_list *numbers) {
    SERIALIZE_LIST(serializer, *numbers);
    EACH(number, *numbers)
        SERIALIZE(serializer, *number);
}

static void serialize_measurement(struct serializer *serializer, struct measurement *measurement) {
    SERIALIZE(serializer, measurement->status);
    serialize_string(serializer, &measurement->reason);
    SERIALIZE(serializer, measurement->timer);
    serialize_numbers(serializer, &measurement->times_us);
    SERIALIZE_LIST(serializer, measurement->steps);
    EACH(step, measurement->steps) {
        serialize_string(serializer, &step->name);
        SERIALIZE(serializer, step->kind);
        SERIALIZE(serializer, step->count);
        SERIALIZE(serializer, step->time_us);
    }
    SERIALIZE(serializer, measurement->warnings);
    SERIALIZE(serializer, measurement->metrics);
    SERIALIZE(serializer, measurement->need);
    SERIALIZE(serializer, measurement->is_transient);
    serialize_numbers(serializer, &measurement->readings);
    serialize_strings(serializer, &measurement->notes);
}

void serialize_request(struct serializer *serializer, struct request *request) {
    SERIALIZE(serializer, request->kind);
    if (request->kind == REQUEST_STAGE || request->kind == REQUEST_PREPARE ||
        request->kind == REQUEST_RUN)
        serialize_job(serializer, &request->job);
    else
        serialize_device(serializer, &request->device);
    if (request->kind == REQUEST_COMPILE || request->kind == REQUEST_PREBUILD)
        serialize_program(serializer, &request->program);
    serialize_devices(serializer, &request->others);
    serialize_launch(serializer, &request->launch);
    serialize_string(serializer, &request->scratch);
    SERIALIZE(serializer, request->compile_timeout_s);
    SERIALIZE(serializer, request->timer);
    SERIALIZE(serializer, request->restart);
    SERIALIZE(serializer, request->threads);
    SERIALIZE(serializer, request->arithmetic.type);
    SERIALIZE(serializer, request->arithmetic.is_tensor);
    SERIALIZE(serializer, request->is_replay);
    SERIALIZE(serializer, request->uses_streams);
}

void serialize_reply(struct serializer *serializer, struct reply *reply) {
    serialize_measurement(serializer, &reply->measurement);
    SERIALIZE(serializer, reply->must_retire);
    serialize_devices(serializer, &reply->devices);
    serialize_string(serializer, &reply->compiler);
    SERIALIZE(serializer, reply->was_cached);
}

static uint64_t finish_key(struct serializer *serializer) {
    uint64_t key = hash_bytes(0, serializer->bytes.bytes, serializer->bytes.length);
    serializer_release(serializer);
    return key;
}

/* A serializer that writes changes nothing, so the keys may cast const away. */

uint64_t job_key(const struct job *job) {
    struct serializer serializer = {0};
    serialize_job(&serializer, (struct job *)job);
    return finish_key(&serializer);
}

uint64_t program_key(const struct program *program) {
    struct serializer serializer = {0};
    serialize_program_contents(&serializer, (struct program *)program);
    return finish_key(&serializer);
}

uint64_t buffer_key(const struct buffer *buffer) {
    struct serializer serializer = {0};
    serialize_buffer(&serializer, (struct buffer *)buffer);
    return finish_key(&serializer);
}
