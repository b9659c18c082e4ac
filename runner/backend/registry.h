/* The tables of all backends and languages. Each backend's folder defines its own rows. */
#pragma once

#include "backend/api/traits.h"

extern const struct backend *const backends[BACKEND_COUNT];
extern const struct language *const languages[LANGUAGE_COUNT];

string_list backend_names(struct arena *arena);
/* Finds the first backend that takes a source with this extension. */
bool backend_for_source(const char *path, enum backend_id *backend);
/* Starts the backend's driver in this process, and lists its devices. */
bool backend_probe(enum backend_id backend, struct arena *arena, device_list *devices,
                   struct failure *failure);
