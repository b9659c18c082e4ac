/* Structs to bytes and back, between processes of the same binary.
 *
 * One function describes each struct and serves both directions: it reads the members when the
 * wire is writing, and fills them when it is reading. Equal structs give equal bytes. */
#pragma once

#include "base/text.h"

/* A zeroed wire writes. */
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
/* Transfers a list's length, and returns its items: new, zeroed ones when reading. */
void *serialize_items(struct serializer *serializer, void *items, size_t *count, size_t size);

/* For a member without pointers or padding. */
#define SERIALIZE(serializer, member) serialize_bytes(serializer, &(member), sizeof(member))
/* To be followed by a loop that transfers each item. */
#define SERIALIZE_LIST(serializer, list)                                                           \
    ((list).items = serialize_items(serializer, (list).items, &(list).count, sizeof *(list).items))
