/* NVRTC cannot read a header that has a byte-order mark, or lines that end in CR alone. If a
 * program has such a header, NVRTC gets the program's headers in memory, without those. */
#pragma once

#include "backend/api/compiler.h"

struct nvrtc_headers {
    const char *source;
    string_list names, texts; /* empty if NVRTC can read the files itself */
};

/* `options` give the include folders. */
struct nvrtc_headers nvrtc_headers_for(const struct build *build, string_list options,
                                       const char *source);
