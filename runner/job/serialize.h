/* The job types on a wire, and keys made from the same bytes, which so miss no member. */
#pragma once

#include "base/serializer.h"
#include "job/device_info.h"

void wire_job(struct wire *wire, struct job *job);
void wire_program(struct wire *wire, struct program *program);
void wire_device(struct wire *wire, struct device_info *device);
void wire_devices(struct wire *wire, device_list *devices);
void wire_measurement(struct wire *wire, struct measurement *measurement);

/* With further flags, of which any may be NULL. That gives it another key. */
struct program program_with_flags(const struct program *program, string_list flags,
                                  struct arena *arena);

uint64_t job_key(const struct job *job);
uint64_t program_key(const struct program *program);
uint64_t buffer_key(const struct buffer *buffer);
