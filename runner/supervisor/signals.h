/* Ctrl-C and its kin end a run in good order: what was measured is kept and reported. */
#pragma once

void signals_catch(void);
int signal_caught(void); /* the first one's number, or 0 */
