/* Starts the supervisor's worker processes, sends them requests and ends them. */
#pragma once

#include "supervisor/supervisor.h"

/* Sets `batch_devices` and `batch_folders`, and creates the scratch folder of those devices. */
bool workers_begin_batch(struct supervisor *supervisor, const struct batch *batch,
                         struct error *error);
/* A request with the members that all requests share. */
struct request supervisor_request(const struct supervisor *supervisor, enum request_kind kind);

/* `interpreter` may be NULL. */
struct child *supervisor_spawn(struct supervisor *supervisor, enum backend_id backend,
                               struct interpreter *interpreter, bool uses_caches,
                               struct error *error);
/* Returns a worker that has been asked to open the job's device: a prestarted one or a probe, if
 * any. */
struct child *supervisor_open(struct supervisor *supervisor, const struct job *job,
                              bool uses_caches, enum timer timer, struct error *error);
/* Whether the worker has the devices and the interpreter that the job needs. */
bool supervisor_worker_suits(struct supervisor *supervisor, const struct child *worker,
                             const struct job *job);
/* Opens a worker for the job, as `supervisor->worker`. */
bool supervisor_open_for(struct supervisor *supervisor, const struct job *job, struct error *error);
/* Starts the next restart's worker, which loads the driver but opens no device yet. Does nothing
 * for a backend whose start holds the GPU. */
bool supervisor_prestart(struct supervisor *supervisor, enum backend_id backend,
                         struct error *error);

/* Waits a short while for the reply of `worker`, which may be NULL, and keeps the pool of compilers
 * at work. The time counts for `wait`. */
void supervisor_poll(struct supervisor *supervisor, struct child *worker, enum wait wait);
/* Waits until the worker is not busy. False after a signal. */
bool supervisor_wait(struct supervisor *supervisor, struct child *worker, enum wait wait);
/* Waits for the worker's current request. Unless that ends the worker, sends `request` and waits
 * for the reply. False after a signal. */
bool supervisor_ask(struct supervisor *supervisor, struct child *worker,
                    const struct request *request);
/* The same, for a request whose kind does not tell what the time counts for. */
bool supervisor_ask_for(struct supervisor *supervisor, struct child *worker,
                        const struct request *request, enum wait wait);

/* A dismissed child exits in the background, until supervisor_reap waits for all of them. */
void supervisor_dismiss(struct supervisor *supervisor, struct child **child); /* may be NULL */
void supervisor_dismiss_worker(struct supervisor *supervisor);
/* Ends the probes and any other idle process that uses a driver. */
void supervisor_dismiss_idle(struct supervisor *supervisor);
void supervisor_dismiss_probes(struct supervisor *supervisor);
void supervisor_reap(struct supervisor *supervisor);
