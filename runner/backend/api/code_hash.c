#include "backend/api/code_hash.h"

#include <string.h>

#include "base/elf.h"
#include "base/hash.h"

/* The other sections hold names, debug information, command lines and hashes of the source.
 * A cubin keeps a kernel's launch bounds in .nv.info. */
static bool affects_run(const struct elf_section *section) {
    return (section->header.sh_flags & SHF_ALLOC && section->header.sh_type != SHT_NOTE) ||
           string_starts(section->name, ".nv.info");
}

/* The code is one image or, from PoCL, an archive with an image for each kernel. */
static bool hash_images(struct arena *arena, const struct text *code, uint64_t *hash) {
    const unsigned char *next = (const unsigned char *)text_string(code),
                        *end = next + code->length;
    bool found = false;
    for (; (next = memmem(next, (size_t)(end - next), ELFMAG, SELFMAG)); next++) {
        elf_section_list sections =
            elf_sections(arena, (struct file_view){next, (size_t)(end - next)});
        found |= sections.count > 0;
        EACH(section, sections)
            if (affects_run(section))
                *hash = hash_bytes(hash_number(*hash, section->header.sh_size),
                                   section->contents.bytes, section->contents.size);
    }
    return found;
}

/* The driver assembles PTX later, and the flags have a say in that. */
static uint64_t hash_ptx(const struct build *build, const char *ptx, uint64_t hash) {
    string_list lines = string_split(build->arena, ptx, "\n");
    EACH(line, lines) {
        const char *start = *line + strspn(*line, " \t");
        if (!string_starts(start, "//") && !string_starts(start, ".file"))
            hash = hash_string(hash, start);
    }
    EACH(flag, build->program->flags)
        hash = hash_string(hash, *flag);
    return hash;
}

uint64_t code_hash(const struct build *build, const struct binary *binary) {
    const char *code = text_string(&binary->code);
    uint64_t hash = hash_string(binary->code_hash,
                                binary->has_bindings ? binary->entry : build->program->kernel);
    if (hash_images(build->arena, &binary->code, &hash))
        return hash;
    return strstr(code, "\n.target sm_") ? hash_ptx(build, code, hash)
                                         : hash_bytes(hash, code, binary->code.length);
}
