// A call gets OpenCL's own handles. The one function used is declared here, to need no header.
#include <stddef.h>

int clEnqueueCopyBuffer(void *queue, void *from, void *to, size_t from_offset, size_t to_offset,
                        size_t bytes, unsigned waits, const void *wait_list, void *event);

void enqueues(void *queue, void *from, void *to, int bytes) {
    clEnqueueCopyBuffer(queue, from, to, 0, 0, (size_t)bytes, 0, NULL, NULL);
}
