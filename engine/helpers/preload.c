/* Joins a process to the arena, and keeps the library loaded across exec. */
#include "helpers/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

#define PRELOAD_PREFIX "LD_PRELOAD="
#define ARENA_PREFIX ARENA_VARIABLE "="

/* The kernel wipes this in a child, even one made by a bare clone, which runs no fork handlers. */
typedef struct {
    _Atomic uint32_t process;
    _Alignas(64) char private[PRELOAD_PRIVATE_BYTES];
} Local;

Arena *arena;
static Local *local;
static char arena_setting[64];
static const char *library_path;

void *preload_next(const char *name) {
    int saved_errno = errno;
    void *function = dlsym(RTLD_NEXT, name);
    errno = saved_errno;
    return function;
}

uint32_t preload_take(_Atomic uint64_t *last, uint32_t limit) {
    uint64_t entry = ++*last;
    return entry < limit ? (uint32_t)entry : 0;
}

static _Atomic bool *awaited(void) {
    return &arena->awaited[getpid() % ARENA_EXEC_SLOTS];
}

/* Runs before there is a second thread: at the latest, in this library's constructor. */
static void attach(void) {
    const char *id = getenv(ARENA_VARIABLE);
    if (!id || *arena_setting || strlen(id) >= sizeof arena_setting - sizeof ARENA_PREFIX)
        return;
    stpcpy(stpcpy(arena_setting, ARENA_PREFIX), id);
    void *shared = shmat((int)strtol(id, NULL, 10), NULL, 0);
    local = mmap(NULL, sizeof *local, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || local == MAP_FAILED || madvise(local, sizeof *local, MADV_WIPEONFORK) != 0)
        return;
    madvise(shared, sizeof *arena, MADV_DONTDUMP);
    arena = shared;
    arena->loaded = true;
    *awaited() = false;
}

static void enrol(void) {
    uint32_t process = preload_take(&arena->last_process, ARENA_PROCESSES), none = 0;
    if (process)
        prctl(PR_GET_NAME, arena->processes[process].name);
    else
        arena->lost++;
    atomic_compare_exchange_strong(&local->process, &none, process ? process : ARENA_PROCESSES);
}

uint32_t preload_process(void) {
    if (!arena || !local->process) {
        int saved_errno = errno;
        if (!arena)
            attach();
        if (arena)
            enrol();
        errno = saved_errno;
    }
    return arena ? local->process % ARENA_PROCESSES : 0;
}

void *preload_private(void) {
    return local->private;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

typedef int Exec(const char *, char *const[], char *const[]);

/* `LD_PRELOAD=libjemalloc.so ./subject` and `env -i` would shake the library off, so it is put back. The
 * copies are on the stack, because this may be the child of a vfork. */
static int exec_preloaded(Exec *exec, const char *program, char *const argv[], char *const environment[]) {
    if (!arena || !library_path)
        return exec(program, argv, environment);
    size_t count = 0, kept = 0;
    const char *others = "";
    for (; environment && environment[count]; count++) {
        if (starts_with(environment[count], PRELOAD_PREFIX))
            others = environment[count] + strlen(PRELOAD_PREFIX);
        /* A perfnote within the subject is starting a subject of its own. */
        if (starts_with(environment[count], ARENA_PREFIX) && strcmp(environment[count], arena_setting) != 0)
            return exec(program, argv, environment);
    }
    char preload[sizeof PRELOAD_PREFIX + strlen(library_path) + 1 + strlen(others)];
    char *end = stpcpy(preload, PRELOAD_PREFIX);
    if (!starts_with(others, library_path))
        end = stpcpy(stpcpy(end, library_path), *others ? ":" : "");
    stpcpy(end, others);

    char *changed[count + 3];
    for (size_t i = 0; i < count; i++)
        if (!starts_with(environment[i], PRELOAD_PREFIX) && !starts_with(environment[i], ARENA_PREFIX))
            changed[kept++] = environment[i];
    changed[kept++] = preload;
    changed[kept++] = arena_setting;
    changed[kept] = NULL;
    *awaited() = true;
    int result = exec(program, argv, changed);
    *awaited() = false;
    return result;
}

static Exec *next_execve, *next_execvpe;

__attribute__((constructor(101))) static void start(void) {
    next_execve = NEXT(execve);
    next_execvpe = NEXT(execvpe);
    Dl_info library;
    if (dladdr(&arena, &library))
        library_path = library.dli_fname;
    preload_process();
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[]) {
    return exec_preloaded(next_execve ? next_execve : NEXT(execve), path, argv, envp);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[]) {
    return exec_preloaded(next_execvpe ? next_execvpe : NEXT(execvpe), file, argv, envp);
}

EXPORTED int execv(const char *path, char *const argv[]) {
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[]) {
    return execvpe(file, argv, environ);
}
