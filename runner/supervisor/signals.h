/* Ctrl-C and its kin end a run in good order: what was measured is kept and reported. */
#pragma once

#include <stdbool.h>

void signals_catch(void);
int signal_caught(void);                 /* the first one's number, or 0 */
bool signal_is_from_outside(int number); /* as against a fault */
