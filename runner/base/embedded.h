/* Files that the build puts into the binary: plots/, and every embedded/ folder under runner/. */
#pragma once

struct embedded_file {
    const char *path, *text;
};

extern const struct embedded_file embedded_files[]; /* ends with a NULL path */

/* `path` is such as "plots/line.gp" or "worker/embedded/assist.cl". NULL if there is none. */
const char *embedded_text(const char *path);
