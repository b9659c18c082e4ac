/* Structs to bytes and back, between processes of the same binary.
 *
 * One function describes each struct and serves both directions: it reads the members when the
 * wire is writing, and fills them when it is reading. Equal structs give equal bytes. */
#pragma once

#include "base/text.h"

/* A zeroed wire writes. */
struct wire {
    struct text bytes;
    const char *next, *end; /* when reading */
    struct arena *arena;    /* owns what is read */
    bool is_damaged;        /* the bytes ran out; what follows reads as zeros */
};

struct wire wire_reading(const void *bytes, size_t size, struct arena *arena);
void wire_release(struct wire *wire);

void wire_bytes(struct wire *wire, void *bytes, size_t size);
void wire_string(struct wire *wire, const char **string); /* may be NULL */
void wire_strings(struct wire *wire, string_list *strings);
/* Transfers a list's length, and returns its items: new, zeroed ones when reading. */
void *wire_items(struct wire *wire, void *items, size_t *count, size_t size);

/* For a member without pointers or padding. */
#define WIRE(wire, member) wire_bytes(wire, &(member), sizeof(member))
/* To be followed by a loop that transfers each item. */
#define WIRE_LIST(wire, list)                                                                      \
    ((list).items = wire_items(wire, (list).items, &(list).count, sizeof *(list).items))
