/* Allocation: the heap, arenas, and lists that grow in either.
 *
 * These are for bookkeeping, and end the process if memory runs out. Anything whose size a user
 * chooses, such as a buffer, is mapped by its owner, which reports failure. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed memory, to be given to free(). */
NEVER_NULL void *memory_new(size_t count, size_t size);
NEVER_NULL void *memory_new_aligned(size_t alignment, size_t size);
NEVER_NULL void *memory_resize(void *memory, size_t count, size_t size);

/* Returns free heap memory to the system, and makes free() return large blocks from now on. */
void memory_give_back(void);

/* An arena owns all that is allocated from it until it is released. A zeroed one is empty. */
struct arena {
    struct arena_block *blocks;
};

NEVER_NULL void *arena_new(struct arena *arena, size_t count, size_t size); /* zeroed */
/* A copy of `size` bytes, followed by a NUL. */
NEVER_NULL char *arena_copy(struct arena *arena, const void *bytes, size_t size);
NEVER_NULL char *arena_string(struct arena *arena, const char *string);
NEVER_NULL PRINTF_LIKE(2) char *arena_format(struct arena *arena, const char *format, ...);
NEVER_NULL char *arena_vformat(struct arena *arena, const char *format, va_list arguments);
void arena_release(struct arena *arena);

/* A growing array. A zeroed one is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Appends a value, which must not itself add to the list. A list always grows in the same arena;
 * with NULL it is on the heap, and its owner frees `items`. */
#define LIST_ADD(arena, list, ...)                                                                 \
    ((list).items =                                                                                \
         list_reserve(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items),  \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Appends the items of another list. */
#define LIST_ADD_ALL(arena, list, other)                                                           \
    EACH(added_item, other)                                                                        \
    LIST_ADD(arena, list, *added_item)

/* qsort must not be given the NULL items of an empty list. */
#define LIST_SORT(list, order)                                                                     \
    ((list).items ? qsort((list).items, (list).count, sizeof *(list).items, order) : (void)0)

/* Gives an empty list room for `most` items. An arena keeps every array that a list outgrows, which
 * doubles the memory of a long list. Unused room costs almost nothing. */
#define LIST_EXPECT(arena, list, most)                                                             \
    ((list).capacity = (most),                                                                     \
     (void)((list).items = arena_new(arena, (list).capacity, sizeof *(list).items)))

/* Loops over pointers to the elements of a list. */
#define EACH(name, list)                                                                           \
    for (__typeof__(*(list).items) *(name) = (list).items;                                         \
         (name) && (name) < (list).items + (list).count; (name)++)

/* In the next five macros, the last argument is a condition on `name`, which points to an item.
 * LIST_FIND gives a pointer to the first item that meets the condition, or NULL. */
#define LIST_FIND(name, list, ...)                                                                 \
    ({                                                                                             \
        __auto_type name##_all = (list);                                                           \
        __typeof__(name##_all.items) name##_found = NULL;                                          \
        EACH(name, name##_all)                                                                     \
            if (__VA_ARGS__) {                                                                     \
                name##_found = name;                                                               \
                break;                                                                             \
            }                                                                                      \
        name##_found;                                                                              \
    })

#define LIST_ANY(name, list, ...) (LIST_FIND(name, list, __VA_ARGS__) != NULL)

#define LIST_COUNT(name, list, ...)                                                                \
    ({                                                                                             \
        __auto_type name##_all = (list);                                                           \
        size_t name##_count = 0;                                                                   \
        EACH(name, name##_all)                                                                     \
            name##_count += (bool)(__VA_ARGS__);                                                   \
        name##_count;                                                                              \
    })

/* A new list of the items that meet the condition. */
#define LIST_FILTER(arena, name, list, ...)                                                        \
    ({                                                                                             \
        __auto_type name##_all = (list);                                                           \
        __typeof__(name##_all) name##_kept = {0};                                                  \
        EACH(name, name##_all)                                                                     \
            if (__VA_ARGS__)                                                                       \
                LIST_ADD(arena, name##_kept, *(name));                                             \
        name##_kept;                                                                               \
    })

/* Removes the items that do not meet the condition. */
#define LIST_KEEP(name, list, ...)                                                                 \
    ({                                                                                             \
        size_t name##_count = 0;                                                                   \
        EACH(name, list)                                                                           \
            if (__VA_ARGS__)                                                                       \
                (list).items[name##_count++] = *(name);                                            \
        (void)((list).count = name##_count);                                                       \
    })

NEVER_NULL void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity,
                              size_t size);

typedef LIST(const char *) string_list;
typedef LIST(double) number_list;
typedef LIST(size_t) index_list;
