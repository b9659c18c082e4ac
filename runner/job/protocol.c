#include "job/protocol.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

void wire_request(struct wire *wire, struct request *request) {
    WIRE(wire, request->kind);
    if (request->kind == REQUEST_STAGE || request->kind == REQUEST_RUN)
        wire_job(wire, &request->job);
    else
        wire_device(wire, &request->device);
    if (request->kind == REQUEST_COMPILE || request->kind == REQUEST_PREBUILD)
        wire_program(wire, &request->program);
    WIRE(wire, request->launch);
    wire_string(wire, &request->scratch);
    WIRE(wire, request->compile_timeout_s);
    WIRE(wire, request->timer);
    WIRE(wire, request->restart);
    WIRE(wire, request->threads);
    WIRE(wire, request->uses_streams);
}

void wire_reply(struct wire *wire, struct reply *reply) {
    wire_measurement(wire, &reply->measurement);
    WIRE(wire, reply->must_retire);
    wire_devices(wire, &reply->devices);
    wire_string(wire, &reply->compiler);
    WIRE(wire, reply->was_cached);
}

bool message_send(int descriptor, const struct wire *wire) {
    struct text message = {0};
    text_add_bytes(&message, &wire->bytes.length, sizeof wire->bytes.length);
    text_add_bytes(&message, wire->bytes.bytes, wire->bytes.length);
    bool ok = descriptor_write(descriptor, message.bytes, message.length);
    text_release(&message);
    return ok;
}

bool message_open(const struct text *received, struct arena *arena, struct wire *wire) {
    size_t size;
    if (received->length < sizeof size)
        return false;
    memcpy(&size, received->bytes, sizeof size);
    if (received->length - sizeof size < size)
        return false;
    *wire = wire_reading(received->bytes + sizeof size, size, arena);
    return true;
}

bool message_receive(int descriptor, struct text *received) {
    enum { CHUNK_BYTES = 1 << 16 };
    ssize_t size = read(descriptor, text_reserve(received, CHUNK_BYTES), CHUNK_BYTES);
    text_truncate(received, received->length + (size > 0 ? (size_t)size : 0));
    return size > 0 || (size < 0 && errno == EINTR);
}

void beacon_announce(struct beacon *beacon, enum phase phase, double seconds) {
    beacon->deadline_ns = clock_ns_after(seconds);
    beacon->phase = phase;
    beacon->allowed_s = seconds;
}

double patience_s(double compile_timeout_s) {
    return compile_timeout_s > 300 ? compile_timeout_s : 300;
}

const char *program_path(struct arena *arena, const char *scratch, uint64_t key) {
    return arena_format(arena, "%s/%016" PRIx64 ".bin", scratch, key);
}

struct program assist_program(struct arena *arena, const struct device_info *device) {
    struct program program = {device->backend,
                              "/",
                              "worker/embedded/assist.cl",
                              .is_embedded = true,
                              .compiler = "auto",
                              .uses_caches = true};
    LIST_ADD(arena, program.defines, (struct define){"IS_GPU", value_integer(device->is_gpu)});
    LIST_ADD(arena, program.defines,
             (struct define){"COMPARES", value_integer(device->is_gpu && device->has_double)});
    return program;
}
