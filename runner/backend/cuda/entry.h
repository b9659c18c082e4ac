/* Finds a kernel's symbol and parameters, in ways that leave its machine code as it is. */
#pragma once

#include "backend/api/compiler.h"

/* After `entry_add_probe`, this names a function that is never defined. Its symbol spells the
 * parameters of the program's kernel. */
#define ENTRY_SIGNATURE "ks_signature<ks_parameters>"

/* Ends a composed source. With `for_host`, host variables hold the addresses of the kernel and of
 * that function. */
void entry_add_probe(const struct program *program, bool for_host, struct text *text);
/* Sets the parameters from the symbol of ENTRY_SIGNATURE. */
bool entry_read_signature(const char *symbol, struct binary *binary, struct failure *failure);

/* These two set the entry and the parameters of a binary that has its code. The first reads the
 * files that `nvcc --keep` left in the build's folder. The second has only the cubin. */
bool entry_read_from_nvcc(const struct build *build, struct binary *binary,
                          struct failure *failure);
bool entry_read_from_cubin(const struct build *build, struct binary *binary,
                           struct failure *failure);
