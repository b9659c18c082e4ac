/* The files of cases that are too many to list. */
#pragma once

#include "plan/cases/iterator.h"

/* Shows the plan each file that a path or a flag can name, by going through only the axes in it.
 * The others stay at the family's point. One that is missing may be of no case, and is left out. */
void paths_explore(struct case_iterator *iterator);
