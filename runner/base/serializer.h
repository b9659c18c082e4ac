/* Turns structs into bytes and back, between processes of the same build.
 *
 * One function describes each struct and serves both directions. It reads the members when the
 * serializer is writing, and fills them when it is reading. Equal structs give equal bytes. */
#pragma once

#include "base/text.h"

/* A zeroed serializer writes. */
struct serializer {
    struct text bytes;
    const char *next, *end; /* when reading */
    struct arena *arena;    /* owns what is read */
    bool is_damaged;        /* the bytes ran out; what follows reads as zeros */
};

struct serializer serializer_for_reading(const void *bytes, size_t size, struct arena *arena);
void serializer_release(struct serializer *serializer);

void serialize_bytes(struct serializer *serializer, void *bytes, size_t size);
void serialize_string(struct serializer *serializer, const char **string); /* may be NULL */
void serialize_strings(struct serializer *serializer, string_list *strings);
/* Serializes a list's length, and returns its items. When reading, these are new and zeroed. */
void *serialize_items(struct serializer *serializer, void *items, size_t *count, size_t size);

/* Serializes a member that has no pointers or padding. */
#define SERIALIZE(serializer, member) serialize_bytes(serializer, &(member), sizeof(member))
/* Serializes a list's length. Follow it with a loop that serializes each item. */
#define SERIALIZE_LIST(serializer, list)                                                           \
    ((list).items = serialize_items(serializer, (list).items, &(list).count, sizeof *(list).items))
