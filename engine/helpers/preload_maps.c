/* From addresses to places in files, which mean the same after the process has gone. The kernel's list of
 * mappings is read when an address is in none that is known. */
#include "helpers/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_MAPPINGS = 4096, LONGEST_LINE_BYTES = 1024, FIELDS_BEFORE_PATH = 3 };

typedef struct {
    uintptr_t start, base; /* BASE is the address that the start of the file would have */
    _Atomic uintptr_t end; /* 0 until it is filled, and again once it is unmapped */
    uint32_t module;
} Mapping;

static Mapping mappings[MOST_MAPPINGS];
static _Atomic uint64_t last_mapping;

static uint32_t module_at(const char *path) {
    struct stat status = {.st_ino = 1};
    if (strcmp(path, "[vdso]") != 0 && (*path != '/' || stat(path, &status) != 0))
        return 0;
    int64_t modified_ns = status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec;
    for (uint32_t i = 1; i <= arena->last_module && i < ARENA_MODULES; i++) {
        const ArenaModule *known = &arena->modules[i];
        if (known->inode == status.st_ino && known->modified_ns == modified_ns && !strcmp(known->path, path))
            return i;
    }
    uint32_t entry = preload_take(&arena->last_module, ARENA_MODULES);
    if (entry) {
        stpcpy(arena->modules[entry].path, path);
        arena->modules[entry].modified_ns = modified_ns;
        arena->modules[entry].inode = status.st_ino;
    }
    return entry;
}

/* LINE is "start-end permissions offset device inode path", as in proc_pid_maps(5). */
static const Mapping *learn_from_line(char *line, uintptr_t address) {
    uintptr_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
    uint32_t entry = start <= address && address < end ? preload_take(&last_mapping, MOST_MAPPINGS) : 0;
    if (!entry)
        return NULL;
    line += strlen(" r-xp ");
    Mapping *mapping = &mappings[entry];
    mapping->start = start;
    mapping->base = start - strtoull(line, NULL, 16);
    for (int i = 0; i < FIELDS_BEFORE_PATH; i++) {
        line += strcspn(line, " ");
        line += strspn(line, " ");
    }
    mapping->module = module_at(line);
    mapping->end = end;
    return mapping;
}

/* Bare system calls, because libc's are points at which a thread can be cancelled. */
static const Mapping *learn(uintptr_t address) {
    int saved_errno = errno;
    long fd = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    char chunk[512], line[LONGEST_LINE_BYTES];
    size_t length = 0;
    const Mapping *found = NULL;
    for (long got; !found && (got = syscall(SYS_read, fd, chunk, sizeof chunk)) > 0;)
        for (long i = 0; i < got && !found; i++) {
            if (chunk[i] == '\n') {
                line[length] = '\0';
                length = 0;
                found = learn_from_line(line, address);
            } else if (length < sizeof line - 1) {
                line[length++] = chunk[i];
            }
        }
    syscall(SYS_close, fd);
    errno = saved_errno;
    return found;
}

ArenaFrame preload_locate(uintptr_t address) {
    const Mapping *found = NULL;
    uint64_t last = last_mapping;
    for (uint32_t i = 1; !found && i <= last && i < MOST_MAPPINGS; i++)
        if (address < mappings[i].end && address >= mappings[i].start)
            found = &mappings[i];
    if (!found && last < MOST_MAPPINGS)
        found = learn(address);
    return found && found->module ? (ArenaFrame){found->module, address - found->base} : (ArenaFrame){0};
}

/* The next library may be loaded where this one was. */
EXPORTED int dlclose(void *handle) {
    int result = NEXT(dlclose)(handle), saved_errno = errno;
    unsigned char resident;
    for (uint32_t i = 1; i <= last_mapping && i < MOST_MAPPINGS; i++)
        if (mappings[i].end && syscall(SYS_mincore, mappings[i].start, 1, &resident) != 0 && errno == ENOMEM)
            mappings[i].end = 0;
    errno = saved_errno;
    return result;
}
