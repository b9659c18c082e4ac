/* Device memory. Reading past a cuMemAlloc buffer passes silently, so each buffer ends where a
 * range of its own does, with nothing mapped behind. */
#include <stdlib.h>

#include "backend/api/pages.h"
#include "backend/cuda/cuda.h"

static const char *const ALLOCATING = "allocating a buffer";

static bool map_range(struct cuda_device *device, struct cuda_memory *memory,
                      struct failure *failure) {
    CUmemLocation location = {CU_MEM_LOCATION_TYPE_DEVICE, device->handle};
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = location};
    CUmemAccessDesc access = {location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    size_t granule = 0, extent = memory_extent(&memory->memory);
    if (!CUDA_TRY(ALLOCATING, cuMemGetAllocationGranularity(&granule, &properties,
                                                            CU_MEM_ALLOC_GRANULARITY_MINIMUM)))
        return false;
    size_t size = round_up(extent, granule);
    memory->reserved_bytes = size + granule;
    CUmemGenericAllocationHandle physical;
    if (!CUDA_TRY(ALLOCATING,
                  cuMemAddressReserve(&memory->mapping, memory->reserved_bytes, 0, 0, 0)) ||
        !CUDA_TRY(ALLOCATING, cuMemCreate(&physical, size, &properties, 0)))
        return false;
    bool ok = CUDA_TRY(ALLOCATING, cuMemMap(memory->mapping, size, 0, physical, 0));
    device->api.cuMemRelease(physical); /* the mapping keeps it */
    memory->mapped_bytes = ok ? size : 0;
    memory->address = memory->mapping + size - extent;
    for (size_t i = 0; ok && i <= device->peers.count; i++) {
        access.location.id = i ? device->peers.items[i - 1] : device->handle;
        ok = CUDA_TRY(ALLOCATING, cuMemSetAccess(memory->mapping, size, &access, 1));
    }
    return ok;
}

static bool pin_pages(struct cuda_device *device, struct cuda_memory *memory, size_t size,
                      struct failure *failure) {
    if (!pages_map(&memory->memory, size, failure))
        return false;
    void *start = pages_start(&memory->memory, &size);
    memory->is_pinned = true;
    return CUDA_TRY("pinning a buffer",
                    cuMemHostRegister(
                        start, size, CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_PORTABLE)) &&
           CUDA_TRY("pinning a buffer",
                    cuMemHostGetDevicePointer(&memory->address, memory->memory.host, 0));
}

static bool place(struct cuda_device *device, struct cuda_memory *memory,
                  const struct buffer *buffer, struct failure *failure) {
    size_t size = buffer_bytes(buffer), alignment = BUFFER_ALIGNMENT;
    if (buffer->placement == PLACEMENT_HOST)
        return pages_map(&memory->memory, size, failure);
    if (buffer->placement == PLACEMENT_PINNED)
        return pin_pages(device, memory, size, failure);
    if (device->base.info->is_sanitized) {
        memory->memory = (struct memory){.size = size};
        return CUDA_TRY(ALLOCATING, cuMemAlloc(&memory->address, size ? size : 1));
    }
    if (buffer->placement == PLACEMENT_TEXTURE)
        alignment = round_up(
            cuda_attribute(&device->api, device->handle, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT),
            alignment);
    memory->memory =
        (struct memory){FRONT_GUARD_BYTES, size, round_up(size, alignment) - size, .host = NULL};
    if (cuda_attribute(&device->api, device->handle,
                       CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED))
        return map_range(device, memory, failure);
    memory->memory.back += FRONT_GUARD_BYTES;
    return CUDA_TRY(ALLOCATING, cuMemAlloc(&memory->address, memory_extent(&memory->memory)));
}

static bool make_image(struct cuda_device *device, struct cuda_memory *memory,
                       const struct buffer *buffer, struct failure *failure) {
    static const CUarray_format formats[TYPE_COUNT] = {
        [TYPE_FLOAT] = CU_AD_FORMAT_FLOAT,           [TYPE_HALF] = CU_AD_FORMAT_HALF,
        [TYPE_INT8] = CU_AD_FORMAT_SIGNED_INT8,      [TYPE_INT16] = CU_AD_FORMAT_SIGNED_INT16,
        [TYPE_INT32] = CU_AD_FORMAT_SIGNED_INT32,    [TYPE_UINT8] = CU_AD_FORMAT_UNSIGNED_INT8,
        [TYPE_UINT16] = CU_AD_FORMAT_UNSIGNED_INT16, [TYPE_UINT32] = CU_AD_FORMAT_UNSIGNED_INT32};
    size_t extent[3], dimensions = image_extent(buffer, extent);
    CUDA_ARRAY3D_DESCRIPTOR description = {extent[0],
                                           dimensions > 1 ? extent[1] : 0,
                                           dimensions > 2 ? extent[2] : 0,
                                           formats[buffer->type],
                                           buffer->image.channels,
                                           buffer->role == ROLE_IN ? 0 : CUDA_ARRAY3D_SURFACE_LDST};
    memory->image_copy = (CUDA_MEMCPY3D){.WidthInBytes = extent[0] * buffer->image.channels *
                                                         dtypes[buffer->type].size,
                                         .Height = extent[1],
                                         .Depth = extent[2]};
    return CUDA_TRY("making an image of that size", cuArray3DCreate(&memory->image, &description));
}

struct memory *cuda_alloc(struct device *base, const struct buffer *buffer,
                          struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_memory *memory = memory_new(1, sizeof *memory);
    if (place(device, memory, buffer, failure) &&
        (!buffer->image.channels || make_image(device, memory, buffer, failure)))
        return &memory->memory;
    cuda_free(base, &memory->memory);
    return NULL;
}

void cuda_free(struct device *base, struct memory *memory) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_memory *own = (struct cuda_memory *)memory;
    size_t size;
    device->api.cuCtxSynchronize();
    if (own->image)
        device->api.cuArrayDestroy(own->image);
    if (memory->host) {
        if (own->is_pinned)
            device->api.cuMemHostUnregister(pages_start(memory, &size));
        pages_unmap(memory);
    } else if (own->mapping) {
        if (own->mapped_bytes)
            device->api.cuMemUnmap(own->mapping, own->mapped_bytes);
        device->api.cuMemAddressFree(own->mapping, own->reserved_bytes);
    } else if (own->address) {
        device->api.cuMemFree(own->address);
    }
    free(own);
}

static CUdeviceptr address_of(const struct memory *memory, size_t offset) {
    return ((const struct cuda_memory *)memory)->address + offset;
}

bool cuda_write(struct device *base, struct memory *to, size_t offset, const void *from,
                size_t size, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    return CUDA_TRY("uploading", cuMemcpyHtoD(address_of(to, offset), from, size)) &&
           CUDA_TRY("uploading", cuCtxSynchronize());
}

bool cuda_read(struct device *base, struct memory *from, size_t offset, void *to, size_t size,
               struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    return CUDA_TRY("downloading", cuMemcpyDtoH(to, address_of(from, offset), size));
}

bool cuda_copy(struct device *base, struct memory *to, size_t to_offset, struct memory *from,
               size_t from_offset, size_t size, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    return CUDA_TRY("copying",
                    cuMemcpyAsync(address_of(to, to_offset), address_of(from, from_offset), size,
                                  device->streams[0]));
}

bool cuda_fill(struct device *base, struct memory *to, size_t offset, unsigned char byte,
               size_t size, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    return CUDA_TRY("filling",
                    cuMemsetD8Async(address_of(to, offset), byte, size, device->streams[0]));
}

bool cuda_copy_image(struct device *base, struct memory *memory, enum image_copy direction,
                     unsigned stream, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    const struct cuda_memory *own = (const struct cuda_memory *)memory;
    bool to_image = direction == IMAGE_COPY_TO_IMAGE;
    CUDA_MEMCPY3D copy = own->image_copy;
    copy.srcMemoryType = to_image ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = to_image ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
    *(to_image ? &copy.srcDevice : &copy.dstDevice) = address_of(memory, memory->front);
    *(to_image ? &copy.dstArray : &copy.srcArray) = own->image;
    *(to_image ? &copy.srcPitch : &copy.dstPitch) = copy.WidthInBytes;
    *(to_image ? &copy.srcHeight : &copy.dstHeight) = copy.Height;
    return CUDA_TRY("copying an image", cuMemcpy3DAsync(&copy, device->streams[stream]));
}

CUdeviceptr cuda_address(const struct op_binding *binding, const struct argument *argument) {
    const struct memory *memory = binding->memories[argument->buffer];
    return address_of(memory, binding->includes_guards ? 0 : memory->front + argument->offset);
}

bool cuda_set_symbol(struct device *base, struct module *loaded, const char *name,
                     struct memory *from, bool *found, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_module *module = (struct cuda_module *)loaded;
    CUdeviceptr variable;
    size_t size = 0;
    if (!module->handle ||
        device->api.cuModuleGetGlobal(&variable, &size, module->handle, name) != CUDA_SUCCESS)
        return true;
    *found = true;
    CUdeviceptr elements =
        from->host ? (uintptr_t)(from->host + from->front) : address_of(from, from->front);
    return symbol_holds(name, size, from->size, failure) &&
           CUDA_TRY("filling a variable",
                    cuMemcpyAsync(variable, elements, from->size, device->streams[0]));
}
