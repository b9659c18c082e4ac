/* The messages between the supervisor and its workers: a request, then its reply. They use a
 * descriptor of their own, because kernels print. */
#pragma once

#include <stdatomic.h>

#include "job/serialize.h"

#define WORKER_FLAG "--worker"
enum { CHANNEL_DESCRIPTOR = 3, HEARTBEAT_DESCRIPTOR = 4 };

enum request_kind {
    REQUEST_PROBE,    /* list the devices of device.backend */
    REQUEST_WATCH,    /* warn if anything at all is using `device` */
    REQUEST_COMPILE,  /* leave `program` in the scratch folder */
    REQUEST_PREBUILD, /* build the compiled `program` for `launch` */
    REQUEST_OPEN,     /* take `device` and `others` for the rest of the process's life */
    REQUEST_STAGE,    /* put the buffers of `job` on the open device */
    REQUEST_PREPARE,  /* build the kernels of `job`, which has only programs and their launches */
    REQUEST_CEILINGS, /* measure the open device's ceilings, with `threads` and `arithmetic` */
    REQUEST_RUN,
};

struct request {
    enum request_kind kind;
    struct device_info device;
    device_list others;
    struct program program;
    struct launch launch;
    struct job job;
    const char *scratch;
    double compile_timeout_s;
    enum timer timer; /* the one that the first job probably wants */
    unsigned restart;
    size_t threads;
    struct arithmetic arithmetic;
    bool is_replay;    /* the job is only launched and checked, as often as it has repetitions */
    bool uses_streams; /* some job of the plan uses streams */
};

struct reply {
    struct measurement measurement;
    bool must_retire; /* the process is to get no more requests */
    device_list devices;
    const char *compiler;
    bool was_cached;
};

/* Sets `device` and `others` to those of a job that has not been sent. */
void request_set_devices(struct request *request, const struct job *job, struct arena *arena);

void serialize_request(struct serializer *serializer, struct request *request);
void serialize_reply(struct serializer *serializer, struct reply *reply);

/* A message is its size, then its bytes. */
bool message_send(int descriptor, const struct serializer *serializer);
/* Whether `received` holds a whole message. If so, sets up `serializer` to read it. */
bool message_open(const struct text *received, struct arena *arena, struct serializer *serializer);
/* Appends what can be read at once. False at the end of the stream. */
bool message_receive(int descriptor, struct text *received);

enum phase {
    PHASE_STARTING,
    PHASE_COMPILING,
    PHASE_PREPARING,
    PHASE_BUILDING, /* a first launch that also compiles; the kernel may already be running */
    PHASE_RUNNING,
    PHASE_CHECKING,
    PHASE_JUDGING, /* in the user's `check` */
    PHASE_COUNT
};

/* A worker writes its phase and deadline to this shared memory. The supervisor can then tell which
 * step crashed or hung, with no messages during timing. */
struct heartbeat {
    uint64_t build_id; /* the supervisor's; it comes first, where any other build can find it */
    _Atomic int64_t deadline_ns;
    _Atomic enum phase phase;
    double allowed_s;
    bool has_replied;        /* to the latest request */
    bool was_stopped;        /* the forked copy that has that request was stopped */
    bool was_signalled;      /* a process outside the worker's group told it to end */
    size_t input;            /* the input that the buffers hold */
    char crash_message[160]; /* from a signal handler */
};

void heartbeat_announce(struct heartbeat *heartbeat, enum phase phase, double seconds);
/* The time allowed for ksweep's own work, such as starting a driver or filling a buffer. */
double internal_timeout_s(double compile_timeout_s);

const char *program_path(struct arena *arena, const char *scratch, uint64_t key);
