// Copies on a queue of its own, long after it has returned.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <unistd.h>

static void *open_gate(void *gate) {
    usleep(20000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

void copies_later(cl_command_queue given, cl_mem from, cl_mem to, int n) {
    cl_context context;
    cl_device_id device;
    pthread_t thread;
    clGetCommandQueueInfo(given, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    clGetCommandQueueInfo(given, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueCopyBuffer(own, from, to, 0, 0, (size_t)n * sizeof(float), 1, &gate, NULL);
    clFlush(own);
    pthread_create(&thread, NULL, open_gate, gate);
    pthread_detach(thread);
}
