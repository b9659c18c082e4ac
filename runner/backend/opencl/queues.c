/* The queues that a call makes for itself. OpenCL cannot wait for a whole context, so ksweep
 * exports the two functions that make a queue: a call's library finds these before the loader's. */
#include <dlfcn.h>
#include <pthread.h>

#include "backend/opencl/opencl.h"

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_bitfield *properties, cl_int *result);

static LIST(cl_command_queue) queues;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *loader_function(const char *name) {
    return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
}

/* The queue is kept even if the call releases it, since that does not wait. */
static cl_command_queue keep(cl_command_queue queue) {
    __typeof__(clRetainCommandQueue) *retain = loader_function("clRetainCommandQueue");
    pthread_mutex_lock(&lock);
    if (queue && retain(queue) == CL_SUCCESS)
        LIST_ADD(NULL, queues, queue);
    pthread_mutex_unlock(&lock);
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    __typeof__(clCreateCommandQueue) *create = loader_function(__func__);
    return keep(create(context, device, properties, errcode_ret));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_bitfield *properties, cl_int *result) {
    __typeof__(clCreateCommandQueueWithProperties) *create = loader_function(__func__);
    return keep(create(context, device, properties, result));
}

cl_int opencl_finish_other_queues(const struct opencl_api *api) {
    cl_int result = CL_SUCCESS;
    size_t kept = 0;
    pthread_mutex_lock(&lock);
    EACH(queue, queues) {
        cl_uint references = 0;
        result = result == CL_SUCCESS ? api->clFinish(*queue) : result;
        api->clGetCommandQueueInfo(*queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references,
                                   NULL);
        if (references == 1)
            api->clReleaseCommandQueue(*queue);
        else
            queues.items[kept++] = *queue;
    }
    queues.count = kept;
    pthread_mutex_unlock(&lock);
    return result;
}
