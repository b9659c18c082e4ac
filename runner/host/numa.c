#include "host/numa.h"

#include <dlfcn.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <unistd.h>

enum { MAX_NODES = 1024, WORD_BITS = CHAR_BIT * sizeof(long) };

struct node_mask {
    unsigned long words[MAX_NODES / WORD_BITS];
};

/* Declared here so that the build needs no numa.h. */
static struct {
    int (*available)(void);
    int (*node_of_cpu)(int core);
    int (*distance)(int node, int other);
    long (*get_mempolicy)(int *mode, unsigned long *mask, unsigned long bits, void *address,
                          unsigned flags);
    long (*mbind)(void *start, unsigned long size, int mode, const unsigned long *mask,
                  unsigned long bits, unsigned flags);
    long (*move_pages)(int process, unsigned long count, const void **pages, const int *nodes,
                       int *status, int flags);
} numa;

bool numa_is_available(void) {
    void *library = numa.available ? NULL : dlopen("libnuma.so.1", RTLD_NOW);
    if (library)
        numa = (__typeof__(numa)){
            dlsym(library, "numa_available"), dlsym(library, "numa_node_of_cpu"),
            dlsym(library, "numa_distance"),  dlsym(library, "get_mempolicy"),
            dlsym(library, "mbind"),          dlsym(library, "move_pages"),
        };
    return numa.available && numa.available() >= 0 &&
           numa.get_mempolicy(NULL, NULL, 0, NULL, 0) == 0;
}

int numa_node_of_core(size_t core) {
    return numa.node_of_cpu((int)core);
}

index_list numa_allowed_nodes(struct arena *arena) {
    struct node_mask mask = {0};
    index_list nodes = {0};
    numa.get_mempolicy(NULL, mask.words, MAX_NODES, NULL, MPOL_F_MEMS_ALLOWED);
    for (size_t node = 0; node < MAX_NODES; node++)
        if (mask.words[node / WORD_BITS] >> node % WORD_BITS & 1)
            LIST_ADD(arena, nodes, node);
    return nodes;
}

int numa_distance_between(size_t node, size_t other) {
    return numa.distance((int)node, (int)other);
}

/* MPOL_BIND would have the process killed if the node were full. */
bool numa_prefer(void *start, size_t size, index_list nodes) {
    struct node_mask mask = {0};
    EACH(node, nodes)
        mask.words[*node / WORD_BITS] |= 1UL << *node % WORD_BITS;
    int mode = nodes.count > 1 ? MPOL_INTERLEAVE : MPOL_PREFERRED;
    return numa.mbind(start, size, mode, mask.words, MAX_NODES + 1, 0) == 0;
}

/* Without nodes to move to, move_pages only tells where each page is. */
void numa_count_pages(const void *start, size_t size, size_t *counts, size_t node_count) {
    enum { AT_ONCE = 512 };
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t at = 0; at < size;) {
        const void *pages[AT_ONCE];
        int nodes[AT_ONCE];
        size_t count = 0;
        for (; count < AT_ONCE && at < size; at += page_bytes)
            pages[count++] = (const char *)start + at;
        if (numa.move_pages(0, count, pages, NULL, nodes, 0) != 0)
            return;
        for (size_t i = 0; i < count; i++)
            if (nodes[i] >= 0 && (size_t)nodes[i] < node_count)
                counts[nodes[i]]++;
    }
}
