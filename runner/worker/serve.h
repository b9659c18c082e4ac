/* The main loop of a process that the supervisor starts to probe, to compile or to use a device. */
#pragma once

/* Answers requests until the supervisor hangs up, then ends the process. This is also the entry
 * point of libksweep-worker.so. Load that with RTLD_GLOBAL; see exports.map. */
_Noreturn void ksweep_worker_serve(void);
