#include "base/embedded.h"

#include "base/text.h"

const char *embedded_text(const char *path) {
    const struct embedded_file *file = embedded_files;
    while (file->path && !string_equal(file->path, path))
        file++;
    return file->text;
}
