/* Serializes the job types, and hashes the same bytes into keys. A test fails if a member is left
 * out. */
#pragma once

#include "base/serializer.h"
#include "job/device_info.h"

void serialize_devices(struct serializer *serializer, device_list *devices);

uint64_t job_key(const struct job *job);
uint64_t program_key(const struct program *program);
uint64_t buffer_key(const struct buffer *buffer);
