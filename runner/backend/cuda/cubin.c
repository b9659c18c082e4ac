#include "backend/cuda/cubin.h"

#include <string.h>

enum { MACHINE_CUDA = 190, SYMBOL_IS_KERNEL = 0x10 };

/* The records of a .nv.info section. `cuobjdump -elf` prints them as EIATTR_MAX_THREADS, REQNTID,
 * MIN_STACK_SIZE, KPARAM_INFO, REGCOUNT, CTA_PER_CLUSTER, MAX_CLUSTER_RANK and KPARAM_INFO_V2. */
enum {
    INFO_MAX_BLOCK = 0x05,
    INFO_REQUIRED_BLOCK = 0x10,
    INFO_STACK_BYTES = 0x12,
    INFO_PARAMETER = 0x17,
    INFO_REGISTERS = 0x2f,
    INFO_REQUIRED_CLUSTER = 0x3d,
    INFO_MAX_CLUSTER = 0x3f,
    INFO_LARGE_PARAMETER = 0x45,
};

struct info_record {
    unsigned attribute;
    uint32_t words[3];
};

struct cubin cubin_read(struct arena *arena, const struct binary *binary) {
    struct file_view bytes = {(const unsigned char *)binary->code.bytes, binary->code.length};
    struct cubin cubin = {.sections = elf_sections(arena, bytes)}, none = {0};
    Elf64_Ehdr header;
    if (!cubin.sections.count)
        return none;
    memcpy(&header, bytes.bytes, sizeof header);
    if (header.e_machine != MACHINE_CUDA || header.e_phoff > bytes.size ||
        (size_t)header.e_phnum * header.e_phentsize > bytes.size - header.e_phoff)
        return none;
    cubin.architecture = header.e_flags >> (header.e_ident[EI_ABIVERSION] < 8 ? 0 : 8) & 0xff;
    cubin.is_relocatable = header.e_type == ET_REL;
    cubin.symbols = elf_symbols(arena, cubin.sections);
    EACH(symbol, cubin.symbols)
        if (ELF64_ST_TYPE(symbol->header.st_info) == STT_FUNC &&
            symbol->header.st_other & SYMBOL_IS_KERNEL && symbol->header.st_shndx != SHN_UNDEF)
            LIST_ADD(arena, cubin.kernels, symbol->name);
    return cubin;
}

static struct elf_section section_named(const struct cubin *cubin, const char *name) {
    EACH(section, cubin->sections)
        if (string_equal(section->name, name))
            return *section;
    return (struct elf_section){0};
}

/* A record is a format, an attribute and two bytes. In one format those count further bytes. */
static bool take_record(struct file_view *rest, struct info_record *record) {
    enum { HEAD_BYTES = 4, FORMAT_SIZED = 4 };
    const unsigned char *head = rest->bytes;
    if (rest->size < HEAD_BYTES)
        return false;
    size_t size = head[0] == FORMAT_SIZED ? head[2] | (size_t)head[3] << 8 : 0;
    if (size > rest->size - HEAD_BYTES)
        return false;
    *record = (struct info_record){.attribute = head[1]};
    memcpy(record->words, head + HEAD_BYTES,
           size < sizeof record->words ? size : sizeof record->words);
    *rest = (struct file_view){head + HEAD_BYTES + size, rest->size - HEAD_BYTES - size};
    return true;
}

static void read_parameter(struct arena *arena, struct info_record record, index_list *sizes) {
    size_t position = record.words[1] & 0xffff;
    while (sizes->count <= position)
        LIST_ADD(arena, *sizes, 0);
    sizes->items[position] =
        record.attribute == INFO_PARAMETER ? record.words[2] >> 18 : record.words[2] & 0xffff;
}

/* From Hopper on, a linked kernel's section of shared memory includes what the driver reserves. */
static size_t static_shared_bytes(const struct cubin *cubin, const char *name) {
    enum { RESERVED_BYTES = 1024 };
    size_t size = section_named(cubin, name).header.sh_size;
    return cubin->architecture >= 90 && !cubin->is_relocatable && size >= RESERVED_BYTES
               ? size - RESERVED_BYTES
               : size;
}

struct cubin_kernel cubin_kernel(struct arena *arena, const struct cubin *cubin,
                                 const char *symbol) {
    struct cubin_kernel kernel = {
        .shared_bytes = static_shared_bytes(cubin, arena_format(arena, ".nv.shared.%s", symbol))};
    struct info_record record;
    struct file_view rest = section_named(cubin, ".nv.info").contents;
    while (take_record(&rest, &record)) {
        if (record.words[0] >= cubin->symbols.count ||
            !string_equal(cubin->symbols.items[record.words[0]].name, symbol))
            continue;
        if (record.attribute == INFO_REGISTERS)
            kernel.registers = record.words[1];
        if (record.attribute == INFO_STACK_BYTES && record.words[1] != UINT32_MAX)
            kernel.local_bytes = record.words[1];
    }
    rest = section_named(cubin, arena_format(arena, ".nv.info.%s", symbol)).contents;
    while (take_record(&rest, &record)) {
        size_t *shape = record.attribute == INFO_MAX_BLOCK          ? kernel.max_block
                        : record.attribute == INFO_REQUIRED_BLOCK   ? kernel.required_block
                        : record.attribute == INFO_REQUIRED_CLUSTER ? kernel.required_cluster
                                                                    : NULL;
        for (size_t i = 0; shape && i < COUNT_OF(record.words); i++)
            shape[i] = record.words[i];
        if (record.attribute == INFO_MAX_CLUSTER)
            kernel.max_cluster = record.words[0];
        if (record.attribute == INFO_PARAMETER || record.attribute == INFO_LARGE_PARAMETER)
            read_parameter(arena, record, &kernel.parameter_bytes);
    }
    return kernel;
}
