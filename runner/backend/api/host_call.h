/* Host code: a shared library to which the build has added `long ks_call(void *const *values)`.
 * A CPU kernel is one, and so is a `call` on any backend. */
#pragma once

#include <fenv.h>

#include "backend/api/arguments.h"
#include "backend/api/compiler.h"
#include "backend/api/device.h"

#define CALL_ENTRY "ks_call"
#define TIMED_ENTRY "ks_timed_call"

/* Returns the result of a function that returns an integer or a bool, and 0 for any other. */
typedef long call_function(void *const *values);
/* The same call without its result, which lets it end in a jump and saves about a nanosecond. */
typedef void timed_function(void *const *values);

/* For a C++ source: the embedded files that go before it, and the text that goes after. */
string_list call_cpp_headers(void);
void call_add_cpp_entry(const char *function, struct text *text);
/* Adds the program's `libs` to a link command, and `search` before each folder to find them in. */
void call_add_libraries(const struct build *build, const char *search, string_list *command);

static inline bool binary_is_host_code(const struct binary *binary) {
    return string_equal(binary->entry, CALL_ENTRY);
}

/* Never unloaded: it may keep handles in statics, and OpenMP's threads may still be inside it. */
struct host_library {
    void *handle;
    call_function *entry;
    timed_function *timed_entry;
    fenv_t environment; /* as loading left it: -ffast-math turns on flushing to zero */
};

bool host_library_init(struct host_library *library, const char *path, struct failure *failure);

/* The host's address of a buffer argument, if the host can reach it. */
unsigned char *host_address(const struct op_binding *binding, const struct argument *argument);
void host_copy(unsigned char *to, const unsigned char *from, const struct region *region);
