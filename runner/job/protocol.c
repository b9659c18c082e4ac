#include "job/protocol.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

bool message_send(int descriptor, const struct serializer *serializer) {
    struct text message = {0};
    text_add_bytes(&message, &serializer->bytes.length, sizeof serializer->bytes.length);
    text_add_bytes(&message, serializer->bytes.bytes, serializer->bytes.length);
    bool ok = descriptor_write(descriptor, message.bytes, message.length);
    text_release(&message);
    return ok;
}

bool message_open(const struct text *received, struct arena *arena, struct serializer *serializer) {
    size_t size;
    if (received->length < sizeof size)
        return false;
    memcpy(&size, received->bytes, sizeof size);
    if (received->length - sizeof size < size)
        return false;
    *serializer = serializer_for_reading(received->bytes + sizeof size, size, arena);
    return true;
}

bool message_receive(int descriptor, struct text *received) {
    enum { CHUNK_BYTES = 1 << 16 };
    ssize_t size = read(descriptor, text_reserve(received, CHUNK_BYTES), CHUNK_BYTES);
    text_truncate(received, received->length + (size > 0 ? (size_t)size : 0));
    return size > 0 || (size < 0 && errno == EINTR);
}

void heartbeat_announce(struct heartbeat *heartbeat, enum phase phase, double seconds) {
    heartbeat->deadline_ns = clock_ns_after(seconds);
    heartbeat->phase = phase;
    heartbeat->allowed_s = seconds;
}

double internal_timeout_s(double compile_timeout_s) {
    return compile_timeout_s > 300 ? compile_timeout_s : 300;
}

const char *program_path(struct arena *arena, const char *scratch, uint64_t key) {
    return arena_format(arena, "%s/%016" PRIx64 ".bin", scratch, key);
}

void request_set_devices(struct request *request, const struct job *job, struct arena *arena) {
    request->device = *job->device;
    request->others = (device_list){0};
    for (size_t i = 1; i < job->device_count && i < job->group.count; i++)
        LIST_ADD(arena, request->others, *job->group.items[i]);
}
