/* Each device has a queue byte as well as a lock byte. A run holds the queue byte while it waits
 * for the lock byte. The holder can thus see that another run is waiting, and cannot release the
 * lock and take it again first. */
#include "supervisor/device_lock.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/units.h"
#include "host/cpu.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

/* Offsets in the file. Every release of ksweep on a machine must agree on them. */
static const off_t REGION_BYTES = 1 << 30, QUEUE_REGION = 0, LOCK_REGION = 1 << 30,
                   FIRST_GPU = 1 << 20;

static const struct lock_request *find(lock_request_list requests, off_t offset) {
    return LIST_FIND(request, requests, request->offset == offset);
}

static void add(struct arena *arena, lock_request_list *requests, struct lock_request request) {
    if (!find(*requests, request.offset))
        LIST_ADD(arena, *requests, request);
}

void lock_requests_add_cores(struct arena *arena, lock_request_list *requests, bool is_shared) {
    index_list cores = host_cores(arena);
    EACH(core, cores)
        add(arena, requests, (struct lock_request){(off_t)*core, is_shared, "the CPU"});
}

/* A GPU's byte follows from its UUID, since an index depends on CUDA_VISIBLE_DEVICES and on the
 * backend. GPUs without a UUID share a lock with all others of their model. */
void lock_requests_add_device(struct arena *arena, lock_request_list *requests,
                              const struct device_info *device) {
    uint64_t hash = hash_string(0, device->uuid ? device->uuid : device->target);
    off_t offset = FIRST_GPU + (off_t)(hash % (uint64_t)(REGION_BYTES - FIRST_GPU));
    if (device->traits.has_own_cores)
        add(arena, requests, (struct lock_request){offset, false, device->name});
    else
        lock_requests_add_cores(arena, requests, false);
}

/* /run/lock is tested by its mode as well, so that root chooses the same folder as other users. */
static const char *lock_folder(void) {
    const char *chosen = getenv("KSWEEP_LOCKS");
    struct stat status;
    if (chosen && *chosen)
        return chosen;
    bool is_public = stat("/run/lock", &status) == 0 && (status.st_mode & S_IWOTH) &&
                     access("/run/lock", W_OK) == 0;
    return is_public ? "/run/lock" : "/tmp";
}

/* In a sticky folder, O_CREAT is refused on another user's file even where writing is not. */
static int open_public(const char *path) {
    int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    mode_t mask = umask(0);
    int descriptor = open(path, flags | O_CREAT | O_EXCL, 0666);
    umask(mask);
    return descriptor < 0 && errno == EEXIST ? open(path, flags) : descriptor;
}

bool lock_open(struct lock_file *lock, struct error *error) {
    struct arena arena = {0};
    const char *folder = lock_folder(), *path = path_join(&arena, folder, "ksweep.lock");
    *lock = (struct lock_file){.descriptor = folder_create(folder, error) ? open_public(path) : -1};
    lock->is_open = lock->descriptor >= 0;
    struct flock whole = {.l_type = F_WRLCK};
    bool ok = (lock->is_open && fcntl(lock->descriptor, F_GETLK, &whole) == 0) ||
              error_errno(error, "cannot lock %s", path);
    if (ok)
        futimens(lock->descriptor, NULL); /* or a cleaner of /tmp would take it for abandoned */
    else
        lock_close(lock);
    arena_release(&arena);
    return ok;
}

void lock_close(struct lock_file *lock) {
    if (lock->is_open)
        close(lock->descriptor);
    *lock = (struct lock_file){0};
}

static struct flock range_of(const struct lock_request *request, off_t region) {
    return (struct flock){.l_type = request->is_shared ? F_RDLCK : F_WRLCK,
                          .l_start = region + request->offset,
                          .l_len = 1};
}

static void unlock_bytes(const struct lock_file *lock, off_t start, off_t length) {
    fcntl(lock->descriptor, F_SETLK,
          &(struct flock){.l_type = F_UNLCK, .l_start = start, .l_len = length});
}

static bool lock_bytes(const struct lock_file *lock, lock_request_list requests, off_t region) {
    EACH(request, requests) {
        struct flock range = range_of(request, region);
        if (fcntl(lock->descriptor, F_SETLK, &range) != 0) {
            unlock_bytes(lock, region, REGION_BYTES);
            return false;
        }
    }
    return true;
}

static bool is_held_by_another(const struct lock_file *lock, lock_request_list requests,
                               off_t region, struct lock_holder *holder) {
    EACH(request, requests) {
        struct flock range = range_of(request, region);
        if (fcntl(lock->descriptor, F_GETLK, &range) == 0 && range.l_type != F_UNLCK) {
            *holder = (struct lock_holder){range.l_pid, request->device};
            return true;
        }
    }
    return false;
}

bool lock_try(struct lock_file *lock, lock_request_list requests, struct lock_holder *holder) {
    do {
        lock->is_next = lock->is_next || lock_bytes(lock, requests, QUEUE_REGION);
        if (lock->is_next && lock_bytes(lock, requests, LOCK_REGION)) {
            unlock_bytes(lock, QUEUE_REGION, REGION_BYTES);
            lock->is_next = false;
            return true;
        }
    } while (!is_held_by_another(lock, requests, LOCK_REGION, holder) &&
             !is_held_by_another(lock, requests, QUEUE_REGION, holder));
    return false;
}

/* Whether `held` equals `requests`, and no other run is waiting for one of them. */
static bool lock_can_keep(const struct lock_file *lock, lock_request_list held,
                          lock_request_list requests) {
    struct lock_holder waiter;
    EACH(request, requests) {
        const struct lock_request *own = find(held, request->offset);
        if (!own || own->is_shared != request->is_shared)
            return false;
    }
    return lock->is_open && held.count == requests.count &&
           !is_held_by_another(lock, held, QUEUE_REGION, &waiter);
}

void lock_keep_first(const struct lock_file *lock, lock_request_list *held, size_t kept) {
    while (lock->is_open && held->count > kept)
        unlock_bytes(lock, LOCK_REGION + held->items[--held->count].offset, 1);
}

/* Such as "ada (process 4242: ksweep run perlin.yaml)". */
static const char *lock_holder_name(struct arena *arena, struct lock_holder holder) {
    enum { MAX_COMMAND_LENGTH = 100 };
    const char *folder = arena_format(arena, "/proc/%d", holder.process);
    struct stat status;
    if (holder.process <= 0)
        return "a run in another container";
    if (stat(folder, &status) != 0)
        return arena_format(arena, "process %d", holder.process);
    struct text command = {0};
    struct error unused;
    file_read(path_join(arena, folder, "cmdline"), &command, &unused);
    /* The words end in NULs, and somebody else chose them. */
    for (size_t i = 0; i + 1 < command.length; i++)
        command.bytes[i] = isprint((unsigned char)command.bytes[i]) ? command.bytes[i] : ' ';
    const struct passwd *user = getpwuid(status.st_uid);
    const char *words = text_finish(&command, arena);
    const char *program = arena_copy(arena, words, strcspn(words, " "));
    return arena_format(arena, "%s (process %d: %.*s)",
                        user ? user->pw_name : arena_format(arena, "user %u", status.st_uid),
                        holder.process, MAX_COMMAND_LENGTH, words + (path_name(program) - program));
}

/* A long interval, since polling may use a core that another run is timing. */
static const double POLL_INTERVAL_S = 0.1;

/* Compilers and references disturb whoever is timing the cores, but not each other. */
static void add_preparations(const struct plan *plan, const struct batch *batch,
                             struct arena *arena, lock_request_list *requests) {
    EACH(row, batch->rows)
        for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++) {
            const struct target *target = plan->cases.items[*row].target;
            struct device_set set = plan_device_set(plan, plan->cases.items[*row].device_set);
            const struct device_info *device =
                target_has(target, scope) ? set.devices[target->tasks[scope].backend] : NULL;
            if (device && device->traits.has_own_cores)
                lock_requests_add_device(arena, requests, device);
        }
    lock_requests_add_cores(arena, requests, true);
}

/* How many devices of its backend's group some case of the batch uses. */
static size_t count_used(const struct plan *plan, const struct batch *batch, device_group group) {
    size_t count = 1;
    EACH(row, batch->rows) {
        size_t own = plan->cases.items[*row].device_count;
        count = own > count && own <= group.count ? own : count;
    }
    return count;
}

/* Adds the other devices that are timed with the first, and the cores if they share the work. */
static void add_companions(const struct plan *plan, const struct batch *batch,
                           enum backend_id backend, struct arena *arena,
                           lock_request_list *requests) {
    for (size_t i = count_used(plan, batch, plan->groups[backend]); i > 1; i--)
        lock_requests_add_device(arena, requests, plan->groups[backend].items[i - 1]);
    if (LIST_ANY(row, batch->rows, plan->cases.items[*row].target->uses_host_cores))
        lock_requests_add_cores(arena, requests, false);
}

static void wait_for_lock(struct supervisor *supervisor) {
    struct device_lock *lock = &supervisor->device_lock;
    struct lock_holder holder;
    while (!signal_caught() && !lock_try(&lock->file, lock->held, &holder)) {
        if (!lock->has_waited || holder.process != lock->awaited)
            progress_note(&supervisor->progress, "Waiting for %s, who is using %s",
                          lock_holder_name(&supervisor->arena, holder), holder.device);
        supervisor_dismiss_idle(supervisor); /* so that no driver disturbs the other run */
        lock->has_waited = true;
        lock->awaited = holder.process;
        children_poll(NULL, 0, POLL_INTERVAL_S);
    }
}

void device_lock_take(struct supervisor *supervisor, const struct batch *batch,
                      const struct device_info *device, bool prepares) {
    struct device_lock *lock = &supervisor->device_lock;
    struct error error;
    lock_request_list requests = {0};
    if (!device || lock->is_lockless)
        return;
    lock_requests_add_device(&supervisor->arena, &requests, device);
    add_companions(supervisor->plan, batch, device->backend, &supervisor->arena, &requests);
    lock->timed_count = requests.count;
    if (prepares)
        add_preparations(supervisor->plan, batch, &supervisor->arena, &requests);
    if (lock_can_keep(&lock->file, lock->held, requests))
        return;
    supervisor_reap(supervisor);
    lock_close(&lock->file);
    lock->held = requests;
    lock->is_lockless = !lock_open(&lock->file, &error);
    if (lock->is_lockless)
        progress_note(
            &supervisor->progress,
            "Warning: %s, so this run will not take turns with others. KSWEEP_LOCKS names "
            "another folder.",
            error.message);
    else
        wait_for_lock(supervisor);
}

void device_lock_end_preparations(struct device_lock *lock) {
    lock_keep_first(&lock->file, &lock->held, lock->timed_count);
}

static bool is_busy(struct supervisor *supervisor, struct child *monitor,
                    const struct device_info *device) {
    struct request request = supervisor_request(supervisor, REQUEST_WATCH);
    request.device = *device;
    return supervisor_ask(supervisor, monitor, &request) && !monitor->is_spent &&
           (monitor->reply.measurement.warnings & WARNING_BIT(WARNING_BUSY_DEVICE));
}

static bool wait_for_one(struct supervisor *supervisor, const struct device_info *device,
                         struct error *error) {
    if (supervisor->idle_wait_s <= 0 || signal_caught())
        return true;
    supervisor_dismiss_idle(supervisor);
    struct child *monitor = supervisor_spawn(supervisor, device->backend, NULL, true, error);
    if (monitor && is_busy(supervisor, monitor, device)) {
        int64_t end = clock_ns_after(supervisor->idle_wait_s);
        progress_note(&supervisor->progress, "Another program is using %s; waiting up to %s",
                      device->name, units_duration(supervisor->idle_wait_s).text);
        while (clock_ns() < end && is_busy(supervisor, monitor, device))
            children_poll(NULL, 0, POLL_INTERVAL_S);
        supervisor->idle_wait_s = -clock_ms_since(end) / 1e3;
        if (supervisor->idle_wait_s <= 0)
            progress_note(&supervisor->progress, "It is still busy; measuring all the same");
    }
    child_free(monitor);
    return monitor != NULL;
}

bool device_wait_for_idle(struct supervisor *supervisor, const struct batch *batch,
                          const struct device_info *device, struct error *error) {
    if (!device)
        return true;
    device_group group = supervisor->plan->groups[device->backend];
    for (size_t i = count_used(supervisor->plan, batch, group); i > 1; i--)
        if (!wait_for_one(supervisor, group.items[i - 1], error))
            return false;
    return wait_for_one(supervisor, device, error);
}
