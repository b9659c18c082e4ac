/* Reads what a cubin says about its kernels, without a driver. */
#pragma once

#include "backend/api/binary.h"
#include "base/elf.h"

struct cubin {
    elf_section_list sections; /* empty if the code is not a whole cubin */
    elf_symbol_list symbols;
    unsigned architecture; /* 90 for sm_90 and sm_90a */
    bool is_relocatable;
    string_list kernels; /* their symbols */
};

struct cubin_kernel {
    index_list parameter_bytes;
    size_t registers, local_bytes, shared_bytes;
    /* What the source asks of a launch. Each is all 0 if it asks nothing. */
    size_t max_block[3], required_block[3], required_cluster[3], max_cluster;
};

struct cubin cubin_read(struct arena *arena, const struct binary *binary);
struct cubin_kernel cubin_kernel(struct arena *arena, const struct cubin *cubin,
                                 const char *symbol);
