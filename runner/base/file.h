/* Files and paths. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Appends the file's contents. */
bool file_read(const char *path, struct text *contents, struct error *error);
/* Writes a temporary file and renames it, so that a reader sees all of it or none. */
bool file_write(const char *path, const void *bytes, size_t size, struct error *error);
bool file_copy(const char *from, const char *to, struct error *error);
bool file_exists(const char *path); /* and is a regular file */
/* A number that changes whenever the file is written or replaced. 0 if there is no file. */
uint64_t file_stamp(const char *path);
bool file_hash(const char *path, uint64_t *hash, struct error *error);
bool descriptor_write(int descriptor, const void *bytes, size_t size);

/* Like file_write, for contents too large to hold: write to `stream`, then commit. */
struct file_draft {
    FILE *stream;
    char *path, *temporary;
};

bool file_draft_open(struct file_draft *draft, const char *path, struct error *error);
/* Renames the draft into place if all of it was written. Releases the draft either way. */
bool file_draft_commit(struct file_draft *draft, struct error *error);
void file_draft_discard(struct file_draft *draft);
bool file_is_draft(const char *path); /* by its name; a kill can leave one behind */

/* A whole file, mapped read-only. */
struct file_view {
    const unsigned char *bytes;
    size_t size;
};

bool file_view_init(struct file_view *view, const char *path, struct error *error);
void file_view_release(struct file_view *view);

bool folder_exists(const char *path);
bool folder_create(const char *path, struct error *error);      /* with its parents */
string_list folder_list(struct arena *arena, const char *path); /* its entries' names */
void folder_remove(const char *path);                           /* with its contents */

/* Returns `name` itself if it is absolute, or if `folder` is ".". */
NEVER_NULL const char *path_join(struct arena *arena, const char *folder, const char *name);
NEVER_NULL const char *path_folder(struct arena *arena, const char *path);
NEVER_NULL const char *path_name(const char *path);
NEVER_NULL const char *path_extension(const char *path); /* with its dot, or "" */
NEVER_NULL const char *path_stem(struct arena *arena, const char *path);
/* An absolute path without "." and "..", as if no folder in it were a link. */
NEVER_NULL const char *path_normalize(struct arena *arena, const char *path);
/* Like path_normalize, but resolves links if dropping a ".." would lead to another file. */
NEVER_NULL const char *path_tidy(struct arena *arena, const char *path);
/* The path that leads from one existing folder to another. */
NEVER_NULL const char *path_between(struct arena *arena, const char *from, const char *to);
/* The absolute path without links, or NULL if there is no such file. */
const char *path_resolve(struct arena *arena, const char *path);
