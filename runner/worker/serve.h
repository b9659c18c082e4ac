/* The main loop of a process that the supervisor starts to probe, to compile or to use a device. */
#pragma once

/* Answers requests until the supervisor hangs up, then ends the process. */
_Noreturn void worker_serve(void);
