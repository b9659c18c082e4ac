/* Turns the items of `flags` or `libs`, with their names filled in, into a compiler's arguments. */
#pragma once

#include "base/text.h"

/* Leaves out empty items, splits one that holds several flags, and joins -I, -L, -D, -U or -l with
 * a value that follows it. A space in a path or in a macro's value stays. */
string_list flags_arrange(struct arena *arena, string_list items);
/* Does the same, and also splits an item that holds several library names. */
string_list flags_arrange_libs(struct arena *arena, string_list items);
