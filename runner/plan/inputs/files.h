/* The files that an experiment's cases use. Each is looked at once, however many cases use it. */
#pragma once

#include "base/hash.h"
#include "job/job.h"

/* A source, and all that it includes. Paths are spelled as a compiler would spell them, so a
 * relative one also holds in a copy of the experiment's folder. */
struct source_tree {
    string_list files; /* the source first */
    uint64_t hash;     /* of the files */
    string_list libraries;
    bool has_computed_include;  /* an #include names its file through a macro */
    bool may_define_stem;       /* a function that is named after the source */
    bool uses_block;            /* it has KS_BLOCK_X, KS_BLOCK_Y or KS_BLOCK_Z */
    string_list tables, staged; /* the names in KS_TABLE(...) and KS_STAGE(...) */
    /* The macros that the source itself defines outside any #if, and does not #undef. */
    string_list fixed_macros;
};

struct data_header {
    const char *path; /* as written */
    size_t offset, size;
    const char *npy_type; /* such as "f4"; NULL for a raw file */
    /* Of a .npy file. Where it has too many dimensions, its first ones are joined. */
    size_t rank, shape[MAX_RANK];
};

struct files {
    struct arena *arena;
    const char *folder; /* that relative paths start from */
    LIST(struct source_tree *) sources;
    LIST(struct data_header) data;
    struct hash_index source_index, data_index;
    size_t sources_taken, data_taken;
};

/* Reads only the program's source, flags, libs and defines. */
const struct source_tree *files_source(struct files *files, const struct program *program,
                                       struct location at, struct error *error);
/* Reads the header of a .npy or raw file. The result is valid until the next file is read. */
const struct data_header *files_header(struct files *files, const char *path, struct error *error);
/* Checks that a .npy or raw file holds exactly the buffer's elements, and gives their offset. */
bool files_data(struct files *files, const char *path, const struct buffer *buffer,
                struct location at, size_t *offset, struct error *error);
/* Gives the files that have been read since the last call. The paths are absolute, but not
 * normalized. */
string_list files_take_new(struct files *files, struct arena *arena);
void files_release(struct files *files);
