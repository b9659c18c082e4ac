/* Serializes the job types, and hashes the same bytes into keys. A test fails if a member is left
 * out. */
#pragma once

#include "base/serializer.h"
#include "job/device_info.h"

void serialize_job(struct serializer *serializer, struct job *job);
void serialize_program(struct serializer *serializer, struct program *program);
void serialize_device(struct serializer *serializer, struct device_info *device);
void serialize_devices(struct serializer *serializer, device_list *devices);
void serialize_measurement(struct serializer *serializer, struct measurement *measurement);

/* Copies a program and adds flags, skipping any that are NULL. The copy has another key. */
struct program program_with_flags(const struct program *program, string_list flags,
                                  struct arena *arena);

uint64_t job_key(const struct job *job);
uint64_t program_key(const struct program *program);
uint64_t buffer_key(const struct buffer *buffer);
