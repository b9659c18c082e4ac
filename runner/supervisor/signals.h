/* Catches SIGINT, SIGTERM and SIGHUP, so that a run can keep and report what it has measured. */
#pragma once

void signals_catch(void);
int signal_caught(void); /* the first one's number, or 0 */
