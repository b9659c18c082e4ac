#include "worker/compile/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "job/protocol.h"

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *cache_folder(struct arena *arena) {
    if (setting("KSWEEP_CACHE"))
        return setting("KSWEEP_CACHE");
    if (setting("XDG_CACHE_HOME"))
        return path_join(arena, setting("XDG_CACHE_HOME"), "ksweep");
    return setting("HOME") ? path_join(arena, setting("HOME"), ".cache/ksweep") : NULL;
}

bool cache_fetch(uint64_t key, struct binary *binary) {
    struct arena arena = {0};
    struct error unused;
    const char *folder = cache_folder(&arena),
               *path = folder ? program_path(&arena, folder, key) : NULL;
    bool found = path && binary_read(binary, path, &unused);
    if (found)
        utimensat(AT_FDCWD, path, NULL, 0);
    else
        binary_release(binary);
    arena_release(&arena);
    return found;
}

void cache_store(uint64_t key, const struct binary *binary) {
    struct arena arena = {0};
    struct error unused;
    const char *folder = cache_folder(&arena);
    if (folder && folder_create(folder, &unused))
        binary_write(binary, program_path(&arena, folder, key), &unused);
    arena_release(&arena);
}

/* A file has two entries: itself, and a label with a checksum of both and then the details. */
static const char *label_path(struct arena *arena, const char *folder, uint64_t key) {
    return program_path(arena, folder, hash_string(key, "label"));
}

static bool checksum(const char *path, const void *details, size_t size, uint64_t *sum) {
    bool ok = file_hash(path, sum, &(struct error){0});
    *sum = hash_bytes(*sum, details, size);
    return ok;
}

bool cache_fetch_file(uint64_t key, const char *path, void *details, size_t size) {
    struct arena arena = {0};
    struct text label = {0};
    struct error unused;
    const char *folder = cache_folder(&arena);
    uint64_t sum = 0;
    bool found = folder && file_read(label_path(&arena, folder, key), &label, &unused) &&
                 label.length == sizeof sum + size &&
                 file_copy(program_path(&arena, folder, key), path, &unused) &&
                 checksum(path, label.bytes + sizeof sum, size, &sum) &&
                 memcmp(label.bytes, &sum, sizeof sum) == 0;
    if (found) {
        memcpy(details, label.bytes + sizeof sum, size);
        utimensat(AT_FDCWD, label_path(&arena, folder, key), NULL, 0);
        utimensat(AT_FDCWD, program_path(&arena, folder, key), NULL, 0);
    }
    text_release(&label);
    arena_release(&arena);
    return found;
}

bool cache_store_file(uint64_t key, const char *path, void *details, size_t size) {
    struct arena arena = {0};
    struct error unused;
    const char *folder = cache_folder(&arena);
    uint64_t *label = arena_new(&arena, sizeof *label + size, 1);
    memcpy(label + 1, details, size);
    bool ok = folder && folder_create(folder, &unused) && checksum(path, details, size, label) &&
              file_copy(path, program_path(&arena, folder, key), &unused) &&
              file_write(label_path(&arena, folder, key), label, sizeof *label + size, &unused);
    arena_release(&arena);
    return ok;
}

struct cached {
    const char *path;
    double used_s, bytes;
};

static int newest_first(const void *a, const void *b) {
    double x = ((const struct cached *)a)->used_s, y = ((const struct cached *)b)->used_s;
    return (x < y) - (x > y);
}

static double size_cap(struct arena *arena) {
    const char *text = setting("KSWEEP_CACHE_SIZE");
    struct value value;
    struct error unused;
    bool is_set = text && expr_constant(arena, text, (struct location){0}, &value, &unused);
    return is_set && value_is_number(value) ? value_real(value) : 1 << 30;
}

/* The user may keep other files in the cache folder. */
static bool is_ours(const char *name) {
    return strspn(name, "0123456789abcdef") == 16 &&
           (string_equal(name + 16, ".bin") || file_is_draft(name));
}

void cache_trim(void) {
    struct arena arena = {0};
    LIST(struct cached) entries = {0};
    const char *folder = cache_folder(&arena);
    DIR *listing = folder ? opendir(folder) : NULL;
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (is_ours(entry->d_name) && fstatat(dirfd(listing), entry->d_name, &status, 0) == 0)
            LIST_ADD(&arena, entries,
                     (struct cached){path_join(&arena, folder, entry->d_name),
                                     (double)status.st_mtim.tv_sec +
                                         (double)status.st_mtim.tv_nsec / 1e9,
                                     (double)status.st_size});
    }
    if (listing)
        closedir(listing);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, newest_first);
    double room = size_cap(&arena);
    EACH(entry, entries)
        if ((room -= entry->bytes) < 0)
            unlink(entry->path);
    arena_release(&arena);
}
