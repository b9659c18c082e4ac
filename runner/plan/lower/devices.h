/* Puts a case's buffers and operations on its devices. */
#pragma once

#include "plan/lower/job.h"

/* For a case's job that has its buffers: sets its devices, and adds the copies that `each` means.
 */
bool devices_place_buffers(const struct job_maker *maker, struct job *job, struct error *error);
/* For an operation that has its arguments and stream: gives it its device's copies of buffers. */
bool devices_place_operation(const struct job_maker *maker, const struct step *step,
                             struct job *job, struct operation *operation, struct error *error);
/* Fails if a device has no operation, since the case's `devices` would then be untrue. */
bool devices_check_all_work(const struct job_maker *maker, const struct job *job,
                            struct error *error);
