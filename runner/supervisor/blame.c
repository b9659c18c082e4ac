#include "supervisor/blame.h"

#include "backend/api/backend.h"
#include "base/shortage.h"
#include "supervisor/scratch.h"

static bool check_folders(const struct supervisor *supervisor, bool loads_code, struct arena *arena,
                          struct error *error) {
    if (!shortage_check_folder(supervisor->batch_folders.scratch, loads_code, error))
        return error_set(error, "%s; KSWEEP_SCRATCH names another folder", error->message);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        const struct device_info *device = supervisor->batch_devices.devices[backend];
        const char *folder = device && !device->is_gpu && backends[backend].code_folder
                                 ? backends[backend].code_folder(arena)
                                 : NULL;
        if (folder && !shortage_check_folder(folder, true, error))
            return false;
    }
    return shortage_check_folder(scratch_temporary_folder(), false, error);
}

void blame_machine(const struct supervisor *supervisor, struct child *child) {
    struct measurement *measurement = &child->reply.measurement;
    enum status status = measurement->status;
    bool may_need_room = status == STATUS_COMPILE_ERROR || status == STATUS_PENDING ||
                         (status == STATUS_CRASHED && child->heartbeat->phase != PHASE_RUNNING);
    bool loads_code = child->kind == REQUEST_RUN && status == STATUS_COMPILE_ERROR;
    struct error error;
    if ((!may_need_room && status != STATUS_SKIPPED) ||
        (shortage_check_limits(&error) &&
         (!may_need_room || check_folders(supervisor, loads_code, &child->arena, &error))))
        return;
    measurement->status = STATUS_PENDING;
    measurement->reason =
        arena_format(&child->arena, "%s (%s)", error.message, measurement->reason);
}
