/* Each device has a gate as well as a room. A run holds the gate while it waits for the room, so
 * the one inside can tell that it is wanted, and cannot leave and slip back in first. */
#include "supervisor/device_lock.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "host/cpu.h"

/* Offsets in the file. Every release of ksweep on a machine must agree on them. */
static const off_t REGION_BYTES = 1 << 30, QUEUE_REGION = 0, LOCK_REGION = 1 << 30,
                   FIRST_GPU = 1 << 20;

static const struct lock_request *find(lock_request_list requests, off_t offset) {
    EACH(request, requests)
        if (request->offset == offset)
            return request;
    return NULL;
}

static void add(struct arena *arena, lock_request_list *requests, struct lock_request request) {
    if (!find(*requests, request.offset))
        LIST_ADD(arena, *requests, request);
}

static void add_cores(struct arena *arena, lock_request_list *requests, bool is_shared) {
    index_list cores = host_cores(arena);
    EACH(core, cores)
        add(arena, requests, (struct lock_request){(off_t)*core, is_shared, "the CPU"});
}

void lock_requests_add_shared_cores(struct arena *arena, lock_request_list *requests) {
    add_cores(arena, requests, true);
}

/* An index would depend on CUDA_VISIBLE_DEVICES and on the backend. GPUs that tell no UUID share
 * a lock with all others of their model. */
void lock_requests_add_device(struct arena *arena, lock_request_list *requests,
                              const struct device_info *device) {
    uint64_t hash = hash_string(0, device->uuid ? device->uuid : device->target);
    off_t offset = FIRST_GPU + (off_t)(hash % (uint64_t)(REGION_BYTES - FIRST_GPU));
    if (device->is_gpu)
        add(arena, requests, (struct lock_request){offset, false, device->name});
    else
        add_cores(arena, requests, false);
}

/* By its mode rather than by access(), so that root chooses as everybody else does. */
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

bool lock_can_keep(const struct lock_file *lock, lock_request_list held,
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

const char *lock_holder_name(struct arena *arena, struct lock_holder holder) {
    enum { LONGEST_COMMAND = 100 };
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
                        holder.process, LONGEST_COMMAND, words + (path_name(program) - program));
}
