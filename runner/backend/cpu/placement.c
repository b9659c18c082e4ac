#include "backend/cpu/placement.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "host/numa.h"

static bool has(index_list list, size_t wanted) {
    return LIST_ANY(each, list, *each == wanted);
}

static bool check_libnuma(struct failure *failure) {
    return numa_is_available() ||
           failure_set(failure, STATUS_SKIPPED,
                       "libnuma is not installed, or the system lets it place no memory");
}

static size_t node_of(size_t core) {
    int node = numa_node_of_core(core);
    return node < 0 ? 0 : (size_t)node;
}

/* The node of each core, each once. There is a core. */
static index_list nodes_of(struct arena *arena, index_list cores) {
    index_list nodes = {0};
    LIST_ADD(arena, nodes, node_of(cores.items[0]));
    EACH(core, cores)
        if (!has(nodes, node_of(*core)))
            LIST_ADD(arena, nodes, node_of(*core));
    return nodes;
}

bool placement_order_cores(struct arena *arena, index_list cores, enum pinning pinning,
                           index_list *ordered, struct failure *failure) {
    *ordered = cores;
    if (pinning == PINNING_AUTO || !check_libnuma(failure))
        return pinning == PINNING_AUTO;
    index_list nodes = nodes_of(arena, cores),
               *of_node = arena_new(arena, nodes.count, sizeof cores);
    EACH(core, cores) {
        size_t position = 0;
        while (nodes.items[position] != node_of(*core))
            position++;
        LIST_ADD(arena, of_node[position], *core);
    }
    *ordered = (index_list){0};
    for (size_t i = 0; pinning == PINNING_COMPACT && i < nodes.count; i++)
        LIST_ADD_ALL(arena, *ordered, of_node[i]);
    for (size_t turn = 0; ordered->count < cores.count; turn++)
        for (size_t i = 0; i < nodes.count; i++)
            if (turn < of_node[i].count)
                LIST_ADD(arena, *ordered, of_node[i].items[turn]);
    return true;
}

/* Whole pages of a buffer, which must be on these nodes in equal shares. */
struct page_range {
    unsigned char *start;
    size_t size;
    index_list nodes;
};
typedef LIST(struct page_range) page_ranges;

static bool choose_remote(struct arena *arena, index_list busy, index_list *nodes,
                          struct failure *failure) {
    index_list allowed = numa_allowed_nodes(arena);
    int least = INT_MAX;
    EACH(node, allowed) {
        int distance = numa_distance_between(busy.items[0], *node);
        if (!has(busy, *node) && distance < least) {
            least = distance;
            *nodes = (index_list){node, 1, 0};
        }
    }
    return least < INT_MAX ||
           failure_set(failure, STATUS_SKIPPED, "no node is remote: %s",
                       allowed.count > 1 ? "the threads run on all that the job may use"
                                         : "the job may use the memory of only one");
}

/* The nodes of a range that the team's threads on `cores` use. */
static bool choose_nodes(struct arena *arena, const struct page_placement *pages, index_list cores,
                         index_list *nodes, struct failure *failure) {
    index_list allowed = numa_allowed_nodes(arena);
    *nodes = pages->policy == NUMA_INTERLEAVE ? allowed
             : pages->policy == NUMA_NODE     ? (index_list){(size_t *)&pages->node, 1, 0}
                                              : nodes_of(arena, cores);
    if (pages->policy == NUMA_REMOTE)
        return choose_remote(arena, *nodes, nodes, failure);
    if (pages->policy == NUMA_INTERLEAVE)
        return allowed.count > 1 ||
               failure_set(failure, STATUS_SKIPPED,
                           "interleaving needs two nodes, and the job may use only one");
    if (nodes->count > 1)
        return failure_set(failure, STATUS_SKIPPED,
                           "no node is local, since the threads run on %zu; use first_touch",
                           nodes->count);
    return has(allowed, nodes->items[0]) ||
           failure_set(failure, STATUS_SKIPPED, "there is no node %zu whose memory the job may use",
                       nodes->items[0]);
}

/* Under `first_touch` each thread has an equal part, as a static schedule of OpenMP gives it. */
static bool find_ranges(struct arena *arena, const struct memory *memory,
                        const struct page_placement *pages, index_list cores, page_ranges *ranges,
                        struct failure *failure) {
    *ranges = (page_ranges){0};
    if (pages->policy == NUMA_AUTO)
        return true;
    if (!check_libnuma(failure) ||
        !placement_order_cores(arena, cores, pages->team.pinning, &cores, failure))
        return false;
    if (pages->team.threads && pages->team.threads < cores.count)
        cores.count = pages->team.threads;
    size_t size, parts = pages->policy == NUMA_FIRST_TOUCH ? cores.count : 1;
    size_t page = memory->page_bytes ? memory->page_bytes : (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *start = pages_start(memory, &size);
    size_t first = (size_t)(memory->host + memory->front - start);
    for (size_t part = 0, from = 0; part < parts; part++) {
        size_t end = first + memory->size / parts * (part + 1);
        end = part + 1 == parts ? size : (end + page / 2) / page * page;
        struct page_range range = {start + from, end - from, {0}};
        index_list users = parts > 1 ? (index_list){cores.items + part, 1, 0} : cores;
        if (!choose_nodes(arena, pages, users, &range.nodes, failure))
            return false;
        if (range.size)
            LIST_ADD(arena, *ranges, range);
        from = end;
    }
    return true;
}

static size_t huge_page_bytes(void) {
    struct text text = {0};
    file_read("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size", &text, &(struct error){0});
    size_t size = strtoull(text_string(&text), NULL, 10);
    text_release(&text);
    return size;
}

/* Adds up the transparent huge pages of the mappings that start in the range. */
static size_t count_huge_bytes(const void *start, size_t size) {
    static const char field[] = "AnonHugePages:";
    struct arena arena = {0};
    struct text text = {0};
    file_read("/proc/self/smaps", &text, &(struct error){0});
    string_list lines = string_split(&arena, text_finish(&text, &arena), "\n");
    size_t total = 0;
    bool is_inside = false;
    EACH(line, lines) {
        char *end;
        uintptr_t address = strtoull(*line, &end, 16);
        if (*end == '-')
            is_inside = address - (uintptr_t)start < size;
        else if (is_inside && string_starts(*line, field))
            total += strtoull(*line + strlen(field), NULL, 10) << 10;
    }
    arena_release(&arena);
    return total;
}

static bool refuse(struct failure *failure, const struct buffer *buffer, double share,
                   const char *where) {
    failure_set(failure, STATUS_SKIPPED, "the system put only %.0f%% of '%s' %s",
                (double)(int)(100 * share), buffer->name, where);
    failure->is_transient = true;
    return false;
}

/* Interleaving goes by whole pages, which may be huge ones, so a node may be one such page short.
 */
static bool check_range(struct arena *arena, const struct page_range *range,
                        const struct buffer *buffer, struct failure *failure) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), all = range->size / page, granted = 0;
    size_t node_count = range->nodes.items[range->nodes.count - 1] + 1;
    size_t *counts = arena_new(arena, node_count, sizeof *counts);
    size_t slack = buffer->pages.size == PAGES_NORMAL ? 1 : 1 + huge_page_bytes() / page;
    numa_count_pages(range->start, range->size, counts, node_count);
    EACH(node, range->nodes) {
        bool is_short = !counts[*node] || counts[*node] + slack < all / range->nodes.count;
        granted += counts[*node];
        if (is_short || (node + 1 == range->nodes.items + range->nodes.count && granted < all))
            return refuse(failure, buffer, (double)counts[*node] / (double)all,
                          arena_format(arena, "on node %zu", *node));
    }
    return true;
}

bool placement_check(const struct memory *memory, const struct buffer *buffer, index_list cores,
                     struct failure *failure) {
    struct arena arena = {0};
    page_ranges ranges;
    bool ok = find_ranges(&arena, memory, &buffer->pages, cores, &ranges, failure);
    EACH(range, ranges)
        ok = ok && check_range(&arena, range, buffer, failure);
    arena_release(&arena);
    if (!ok || buffer->pages.size == PAGES_AUTO)
        return ok;
    size_t size;
    const void *start = pages_start(memory, &size);
    double huge = (double)count_huge_bytes(start, size) / (double)size;
    return buffer->pages.size == PAGES_HUGE
               ? huge >= 1 || refuse(failure, buffer, huge, "in huge pages")
               : huge <= 0 || refuse(failure, buffer, 1 - huge, "in normal pages");
}

/* After a fork, a write would move a page, so no child gets these. */
static bool place(const struct memory *memory, const struct buffer *buffer, index_list cores,
                  struct failure *failure) {
    struct arena arena = {0};
    page_ranges ranges;
    size_t size;
    void *start = pages_start(memory, &size);
    madvise(start, size, MADV_DONTFORK);
    if (buffer->pages.size != PAGES_AUTO)
        madvise(start, size, buffer->pages.size == PAGES_HUGE ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    bool ok = find_ranges(&arena, memory, &buffer->pages, cores, &ranges, failure);
    EACH(range, ranges)
        ok = ok && (numa_prefer(range->start, range->size, range->nodes) ||
                    failure_set(failure, STATUS_SKIPPED, "the system refuses to place '%s': %s",
                                buffer->name, strerror(errno)));
    arena_release(&arena);
    if (ok)
        memset(start, 0, size);
    return ok && placement_check(memory, buffer, cores, failure);
}

bool placement_map(struct memory *memory, const struct buffer *buffer, index_list cores,
                   struct failure *failure) {
    size_t page_bytes = buffer->pages.size == PAGES_HUGE ? huge_page_bytes() : 0;
    if (buffer->pages.size == PAGES_HUGE && !page_bytes)
        return failure_set(failure, STATUS_SKIPPED, "the system has no transparent huge pages");
    if (!pages_map_aligned(memory, buffer_bytes(buffer), page_bytes, failure))
        return false;
    if (!page_placement_is_stated(&buffer->pages) || place(memory, buffer, cores, failure))
        return true;
    pages_unmap(memory);
    return false;
}
