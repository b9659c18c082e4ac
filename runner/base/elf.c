#include "base/elf.h"

#include <string.h>

static bool holds(struct file_view bytes, size_t offset, size_t size) {
    return offset <= bytes.size && size <= bytes.size - offset;
}

static const char *string_at(struct file_view table, size_t offset) {
    bool is_whole = offset < table.size && memchr(table.bytes + offset, 0, table.size - offset);
    return is_whole ? (const char *)table.bytes + offset : "";
}

elf_section_list elf_sections(struct arena *arena, struct file_view bytes) {
    elf_section_list sections = {0}, none = {0};
    Elf64_Ehdr image;
    if (bytes.size < sizeof image)
        return none;
    memcpy(&image, bytes.bytes, sizeof image);
    if (memcmp(image.e_ident, ELFMAG, SELFMAG) != 0 || image.e_ident[EI_CLASS] != ELFCLASS64 ||
        image.e_shstrndx >= image.e_shnum ||
        !holds(bytes, image.e_shoff, image.e_shnum * sizeof(Elf64_Shdr)))
        return none;
    for (size_t i = 0; i < image.e_shnum; i++) {
        Elf64_Shdr header;
        memcpy(&header, bytes.bytes + image.e_shoff + i * sizeof header, sizeof header);
        bool is_stored =
            header.sh_type != SHT_NOBITS && holds(bytes, header.sh_offset, header.sh_size);
        struct file_view contents = {bytes.bytes + (is_stored ? header.sh_offset : 0),
                                     is_stored ? header.sh_size : 0};
        LIST_ADD(arena, sections, (struct elf_section){"", header, contents});
    }
    EACH(section, sections)
        section->name =
            string_at(sections.items[image.e_shstrndx].contents, section->header.sh_name);
    return sections;
}

elf_symbol_list elf_symbols(struct arena *arena, elf_section_list sections) {
    elf_symbol_list symbols = {0};
    EACH(section, sections) {
        if (section->header.sh_type != SHT_SYMTAB || section->header.sh_link >= sections.count)
            continue;
        struct file_view table = sections.items[section->header.sh_link].contents;
        Elf64_Sym entry;
        for (size_t at = 0; holds(section->contents, at, sizeof entry); at += sizeof entry) {
            memcpy(&entry, section->contents.bytes + at, sizeof entry);
            LIST_ADD(arena, symbols, (struct elf_symbol){string_at(table, entry.st_name), entry});
        }
    }
    return symbols;
}

void elf_dynamic_strings(struct arena *arena, struct file_view bytes, Elf64_Sxword tag,
                         string_list *strings) {
    elf_section_list sections = elf_sections(arena, bytes);
    EACH(section, sections) {
        if (section->header.sh_type != SHT_DYNAMIC || section->header.sh_link >= sections.count)
            continue;
        struct file_view table = sections.items[section->header.sh_link].contents;
        Elf64_Dyn entry;
        for (size_t at = 0; holds(section->contents, at, sizeof entry); at += sizeof entry) {
            memcpy(&entry, section->contents.bytes + at, sizeof entry);
            if (entry.d_tag == tag)
                LIST_ADD(arena, *strings, arena_string(arena, string_at(table, entry.d_un.d_val)));
        }
    }
}
