/* 64-bit ELF images: shared libraries, cubins, and what OpenCL drivers build. */
#pragma once

#include <elf.h>

#include "base/file.h"

struct elf_section {
    const char *name;
    Elf64_Shdr header;
    struct file_view contents; /* empty for a section that takes no room in the file */
};

typedef LIST(struct elf_section) elf_section_list;

struct elf_symbol {
    const char *name;
    Elf64_Sym header;
};

typedef LIST(struct elf_symbol) elf_symbol_list;

/* The sections of the image in `bytes`. The list is empty if that is not a valid ELF image. */
elf_section_list elf_sections(struct arena *arena, struct file_view bytes);
/* The entries of the image's symbol table, in their order. */
elf_symbol_list elf_symbols(struct arena *arena, elf_section_list sections);
/* Adds the strings of a shared library's dynamic entries with this tag, such as DT_NEEDED. */
void elf_dynamic_strings(struct arena *arena, struct file_view bytes, Elf64_Sxword tag,
                         string_list *strings);
