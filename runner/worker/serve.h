/* The life of a process that the supervisor starts: a probe, a compiler or a worker on a device. */
#pragma once

/* Answers requests until the supervisor hangs up, then ends the process. */
_Noreturn void worker_serve(void);
