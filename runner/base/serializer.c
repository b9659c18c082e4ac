#include "base/serializer.h"

#include <string.h>

struct wire wire_reading(const void *bytes, size_t size, struct arena *arena) {
    return (struct wire){.next = bytes, .end = (const char *)bytes + size, .arena = arena};
}

void wire_release(struct wire *wire) {
    text_release(&wire->bytes);
}

static bool has(struct wire *wire, size_t size) {
    wire->is_damaged |= size > (size_t)(wire->end - wire->next);
    return !wire->is_damaged;
}

void wire_bytes(struct wire *wire, void *bytes, size_t size) {
    if (!wire->arena) {
        text_add_bytes(&wire->bytes, bytes, size);
    } else if (has(wire, size)) {
        memcpy(bytes, wire->next, size);
        wire->next += size;
    } else {
        memset(bytes, 0, size);
    }
}

void wire_string(struct wire *wire, const char **string) {
    size_t size = !wire->arena && *string ? strlen(*string) + 1 : 0;
    WIRE(wire, size);
    if (!wire->arena) {
        text_add_bytes(&wire->bytes, *string, size);
        return;
    }
    *string = size && has(wire, size) ? arena_copy(wire->arena, wire->next, size - 1) : NULL;
    wire->next += *string ? size : 0;
}

void *wire_items(struct wire *wire, void *items, size_t *count, size_t size) {
    WIRE(wire, *count);
    if (!wire->arena)
        return items;
    *count = has(wire, *count) ? *count : 0;
    return arena_new(wire->arena, *count, size);
}

void wire_strings(struct wire *wire, string_list *strings) {
    WIRE_LIST(wire, *strings);
    EACH(string, *strings)
        wire_string(wire, string);
}
