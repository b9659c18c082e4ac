#include "base/serializer.h"

#include <string.h>

struct serializer serializer_for_reading(const void *bytes, size_t size, struct arena *arena) {
    return (struct serializer){.next = bytes, .end = (const char *)bytes + size, .arena = arena};
}

void serializer_release(struct serializer *serializer) {
    text_release(&serializer->bytes);
}

static bool has(struct serializer *serializer, size_t size) {
    serializer->is_damaged |= size > (size_t)(serializer->end - serializer->next);
    return !serializer->is_damaged;
}

void serialize_bytes(struct serializer *serializer, void *bytes, size_t size) {
    if (!serializer->arena) {
        text_add_bytes(&serializer->bytes, bytes, size);
    } else if (has(serializer, size)) {
        memcpy(bytes, serializer->next, size);
        serializer->next += size;
    } else {
        memset(bytes, 0, size);
    }
}

void serialize_string(struct serializer *serializer, const char **string) {
    size_t size = !serializer->arena && *string ? strlen(*string) + 1 : 0;
    SERIALIZE(serializer, size);
    if (!serializer->arena) {
        text_add_bytes(&serializer->bytes, *string, size);
    } else if (size && has(serializer, size)) {
        *string = arena_copy(serializer->arena, serializer->next, size - 1);
        serializer->next += size;
    } else {
        *string = NULL;
    }
}

void *serialize_items(struct serializer *serializer, void *items, size_t *count, size_t size) {
    SERIALIZE(serializer, *count);
    if (!serializer->arena)
        return items;
    *count = has(serializer, *count) ? *count : 0;
    return arena_new(serializer->arena, *count, size);
}

void serialize_strings(struct serializer *serializer, string_list *strings) {
    SERIALIZE_LIST(serializer, *strings);
    EACH(string, *strings)
        serialize_string(serializer, string);
}
