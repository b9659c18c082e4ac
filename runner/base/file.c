#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

bool file_read(const char *path, struct text *contents, struct error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_errno(error, "cannot read %s", path);
    enum { CHUNK_BYTES = 1 << 14 };
    ssize_t size;
    while ((size = read(descriptor, text_reserve(contents, CHUNK_BYTES), CHUNK_BYTES)) > 0)
        contents->length += (size_t)size;
    text_truncate(contents, contents->length);
    bool ok = size == 0 || error_errno(error, "cannot read %s", path);
    close(descriptor);
    return ok;
}

bool descriptor_write(int descriptor, const void *bytes, size_t size) {
    for (const char *next = bytes; size;) {
        ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        next += written;
        size -= (size_t)written;
    }
    return true;
}

static const char DRAFT_ENDING[] = ".ksweep.tmp";

bool file_is_draft(const char *path) {
    return string_ends(path, DRAFT_ENDING);
}

static void file_draft_release(struct file_draft *draft) {
    free(draft->path);
    free(draft->temporary);
    *draft = (struct file_draft){0};
}

bool file_draft_open(struct file_draft *draft, const char *path, struct error *error) {
    struct text final = {0}, temporary = {0};
    text_add(&final, path);
    /* The host is in the name because machines that share a folder do not share process ids. */
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    text_format(&temporary, "%s.%s-%ld%s", path, host, (long)getpid(), DRAFT_ENDING);
    *draft = (struct file_draft){fopen(temporary.bytes, "we"), final.bytes, temporary.bytes};
    if (draft->stream)
        return true;
    error_errno(error, "cannot write %s", path);
    file_draft_release(draft);
    return false;
}

bool file_draft_commit(struct file_draft *draft, struct error *error) {
    bool ok = !ferror(draft->stream);
    ok = fclose(draft->stream) == 0 && ok && rename(draft->temporary, draft->path) == 0;
    if (!ok) {
        error_errno(error, "cannot write %s", draft->path);
        unlink(draft->temporary);
    }
    file_draft_release(draft);
    return ok;
}

void file_draft_discard(struct file_draft *draft) {
    fclose(draft->stream);
    unlink(draft->temporary);
    file_draft_release(draft);
}

bool file_write(const char *path, const void *bytes, size_t size, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    if (size)
        fwrite(bytes, 1, size, draft.stream);
    return file_draft_commit(&draft, error);
}

bool file_copy(const char *from, const char *to, struct error *error) {
    struct file_view view = {0};
    bool ok = file_view_init(&view, from, error) && file_write(to, view.bytes, view.size, error);
    file_view_release(&view);
    return ok;
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t stamp = hash_number(status.st_ino, (uint64_t)status.st_size);
    return hash_bytes(stamp, &status.st_ctim, sizeof status.st_ctim);
}

bool file_hash(const char *path, uint64_t *hash, struct error *error) {
    struct file_view view;
    bool ok = file_view_init(&view, path, error);
    *hash = hash_bytes(0, view.bytes, view.size);
    file_view_release(&view);
    return ok;
}

bool file_view_init(struct file_view *view, const char *path, struct error *error) {
    *view = (struct file_view){(const unsigned char *)"", 0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    bool ok = descriptor >= 0 && fstat(descriptor, &status) == 0;
    if (ok && status.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        ok = bytes != MAP_FAILED;
        if (ok)
            *view = (struct file_view){bytes, (size_t)status.st_size};
    }
    if (!ok)
        error_errno(error, "cannot read %s", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

void file_view_release(struct file_view *view) {
    if (view->size)
        munmap((void *)view->bytes, view->size);
    *view = (struct file_view){0};
}

bool folder_create(const char *path, struct error *error) {
    struct text partial = {0};
    bool ok = true;
    for (const char *next = path; ok && *next; next++) {
        text_add_char(&partial, *next);
        if (next[1] == '/' || !next[1])
            ok = mkdir(partial.bytes, 0777) == 0 || errno == EEXIST ||
                 error_errno(error, "cannot create %s", partial.bytes);
    }
    text_release(&partial);
    return ok;
}

string_list folder_list(struct arena *arena, const char *path) {
    string_list names = {0};
    DIR *listing = opendir(path);
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            LIST_ADD(arena, names, arena_string(arena, entry->d_name));
    if (listing)
        closedir(listing);
    return names;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *path_join(struct arena *arena, const char *folder, const char *name) {
    if (*name == '/' || string_equal(folder, "."))
        return arena_string(arena, name);
    return arena_format(arena, "%s%s%s", folder, string_ends(folder, "/") ? "" : "/", name);
}

const char *path_folder(struct arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_copy(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path) {
    return basename(path); /* GNU's, which leaves its argument alone */
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : "";
}

const char *path_stem(struct arena *arena, const char *path) {
    const char *name = path_name(path);
    return arena_copy(arena, name, strlen(name) - strlen(path_extension(name)));
}

const char *path_resolve(struct arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    const char *copy = resolved ? arena_string(arena, resolved) : NULL;
    free(resolved);
    return copy;
}

const char *path_normalize(struct arena *arena, const char *path) {
    struct text tidy = {0};
    string_list parts = string_split(arena, path, "/");
    EACH(part, parts) {
        if (string_equal(*part, ".."))
            text_truncate(&tidy, tidy.length ? (size_t)(strrchr(tidy.bytes, '/') - tidy.bytes) : 0);
        else if (!string_equal(*part, "."))
            text_format(&tidy, "/%s", *part);
    }
    return text_finish(&tidy, arena);
}

const char *path_tidy(struct arena *arena, const char *path) {
    const char *short_path = path_normalize(arena, path), *real = path_resolve(arena, path);
    return !real || string_equal(path_resolve(arena, short_path), real) ? short_path : real;
}

const char *path_between(struct arena *arena, const char *from, const char *to) {
    const char *start = path_resolve(arena, from), *end = path_resolve(arena, to);
    if (!start || !end)
        return to;
    string_list up = string_split(arena, start, "/"), down = string_split(arena, end, "/"),
                path = {0};
    size_t shared = 0;
    while (shared < up.count && shared < down.count &&
           string_equal(up.items[shared], down.items[shared]))
        shared++;
    for (size_t i = shared; i < up.count; i++)
        LIST_ADD(arena, path, "..");
    for (size_t i = shared; i < down.count; i++)
        LIST_ADD(arena, path, down.items[i]);
    return path.count ? strings_join(arena, path, "/") : ".";
}
