/* A hash of what a compiled program does, without what only describes its source. */
#pragma once

#include "backend/api/compiler.h"

/* For `binary.code_hash`. Code in an unknown format is hashed whole, so it equals no other. */
uint64_t code_hash(const struct build *build, const struct binary *binary);
