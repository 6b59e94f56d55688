#include "profile/preloading.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "profile/catalog.h"
#include "profile/unwind.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

struct Preloading {
    Arena *arena;
    char *link_folder; /* or NULL */
    Catalog *catalog;
    Binary *binaries[ARENA_MODULES]; /* found on demand */
};

/* The segment is marked for removal at once. Linux still lets others attach it, until the last has gone. */
static int share_arena(Preloading *preloading, GError **error) {
    int id = shmget(IPC_PRIVATE, sizeof(Arena), IPC_CREAT | SHM_NORESERVE | 0600);
    void *shared = id < 0 ? MAP_FAILED : shmat(id, NULL, 0);
    if (shared == MAP_FAILED)
        fail_errno(error, "cannot share %zu MiB of address space (see ulimit -v and kernel.shmmax)",
                   sizeof(Arena) >> 20);
    shmctl(id, IPC_RMID, NULL);
    if (shared == MAP_FAILED)
        return -1;
    preloading->arena = shared;
    preloading->arena->last_stack = ARENA_PROCESSES - 1;
    preloading->arena->start_ns = clock_now_ns();
    return id;
}

/* LD_PRELOAD has no way to quote its separators, so a path that holds one is reached through a link. */
static char *loadable_path(Preloading *preloading, const char *library, GError **error) {
    g_autofree char *path = helper_path(library);
    if (access(path, R_OK) != 0) {
        fail_errno(error, "install perfnote again; it cannot read %s", path);
        return NULL;
    }
    if (!strpbrk(path, " :$"))
        return g_steal_pointer(&path);
    g_autofree char *folder = g_strdup("/tmp/perfnote-XXXXXX");
    if (g_mkdtemp(folder)) {
        preloading->link_folder = g_strdup(folder);
        g_autofree char *link = g_build_filename(folder, library, NULL);
        if (symlink(path, link) == 0)
            return g_steal_pointer(&link);
    }
    fail_errno(error, "cannot link to %s from /tmp", path);
    return NULL;
}

Preloading *preloading_new(const char *library, const char *debug_folder, char ***environment,
                           GError **error) {
    Preloading *preloading = g_new0(Preloading, 1);
    preloading->catalog = catalog_new(debug_folder);
    g_autofree char *path = loadable_path(preloading, library, error);
    int id = path ? share_arena(preloading, error) : -1;
    if (id < 0) {
        preloading_free(preloading);
        return NULL;
    }
    g_autofree char *libraries = g_strjoin(":", path, g_environ_getenv(*environment, "LD_PRELOAD"), NULL);
    g_autofree char *id_text = g_strdup_printf("%d", id);
    *environment = g_environ_setenv(*environment, "LD_PRELOAD", libraries, true);
    *environment = g_environ_setenv(*environment, ARENA_VARIABLE, id_text, true);
    /* AddressSanitizer refuses to start unless it is the first library. */
    g_autofree char *sanitizer =
        g_strjoin(":", "verify_asan_link_order=0", g_environ_getenv(*environment, "ASAN_OPTIONS"), NULL);
    *environment = g_environ_setenv(*environment, "ASAN_OPTIONS", sanitizer, true);
    return preloading;
}

void preloading_free(void *state) {
    Preloading *preloading = state;
    for (size_t i = 0; i < ARENA_MODULES; i++)
        g_clear_pointer(&preloading->binaries[i], binary_unref);
    catalog_free(preloading->catalog);
    if (preloading->arena)
        shmdt(preloading->arena);
    if (preloading->link_folder)
        tree_remove(preloading->link_folder, NULL);
    g_free(preloading->link_folder);
    g_free(preloading);
}

Arena *preloading_arena(const Preloading *preloading) {
    return preloading->arena;
}

static size_t count_unseen(const Arena *arena) {
    size_t count = 0;
    for (size_t i = 0; i < ARENA_EXEC_SLOTS; i++)
        count += arena->awaited[i] != 0;
    return count;
}

bool preloading_check(const Preloading *preloading, GError **error) {
    return preloading->arena->loaded ||
           fail(error, "the command did not load perfnote's library, as a static or set-user-ID program "
                       "cannot; link it dynamically, without -static");
}

const ArenaStack *preloading_next_stack(const Preloading *preloading, uint32_t *cursor) {
    const Arena *arena = preloading->arena;
    while (++*cursor <= MIN(arena->last_stack, ARENA_STACKS - 1)) {
        if (*cursor > arena->last_process && *cursor < ARENA_PROCESSES)
            *cursor = ARENA_PROCESSES - 1;
        else if (arena->stacks[*cursor].count)
            return &arena->stacks[*cursor];
    }
    return NULL;
}

static char *recorded_path(const Preloading *preloading, uint32_t module) {
    return g_strndup(preloading->arena->modules[module % ARENA_MODULES].path, PATH_MAX);
}

char *preloading_module_path(const Preloading *preloading, uint32_t module) {
    const ArenaModule *mapped = &preloading->arena->modules[module % ARENA_MODULES];
    g_autofree char *path = recorded_path(preloading, module);
    struct stat status;
    bool same = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_ino == mapped->inode &&
                status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec == mapped->modified_ns;
    return same || g_str_equal(path, "[vdso]") ? g_steal_pointer(&path) : NULL;
}

static const Site *site_of(Preloading *preloading, ArenaFrame frame) {
    uint32_t module = frame.module % ARENA_MODULES;
    Binary **binary = &preloading->binaries[module];
    if (!*binary) {
        g_autofree char *path = preloading_module_path(preloading, module);
        g_autofree char *gone = recorded_path(preloading, module);
        MappedFile file = {path, .inode = preloading->arena->modules[module].inode};
        *binary = path ? catalog_find(preloading->catalog, getpid(), &file)
                       : binary_new(NULL, *gone ? gone : "[unknown]", NULL);
    }
    return binary_site(*binary, frame.offset);
}

/* A name in the arena may lack its NUL. */
static uint32_t add_frame(Profile *profile, uint32_t node, const char *name, size_t most, FrameKind kind) {
    return profile_child(profile, node, profile_frame(profile, name, strnlen(name, most), kind));
}

/* The last call may have led to the intercepted function by way of a tail call. */
static uint32_t add_leaf(Profile *profile, uint32_t node, const ArenaStack *stack, const Site *caller) {
    if (caller && caller->callee && strncmp(caller->callee, stack->leaf, sizeof stack->leaf) != 0)
        node = profile_named_child(profile, node, caller->callee, FRAME_FUNCTION);
    return add_frame(profile, node, stack->leaf, sizeof stack->leaf, FRAME_FUNCTION);
}

size_t preloading_sites(Preloading *preloading, const ArenaStack *stack, const Site *sites[ARENA_DEPTH]) {
    size_t depth = MIN(stack->depth, ARENA_DEPTH);
    for (size_t i = 0; i < depth; i++)
        sites[i] = site_of(preloading, preloading->arena->frames[(stack->first_frame + i) % ARENA_FRAMES]);
    return depth;
}

uint32_t preloading_add_stack(Preloading *preloading, const ArenaStack *stack, Profile *profile) {
    const Arena *arena = preloading->arena;
    const char *name = arena->processes[stack->process % ARENA_PROCESSES].name;
    uint32_t node = add_frame(profile, PROFILE_ROOT, name, ARENA_NAME_BYTES, FRAME_PROCESS);
    if (stack - arena->stacks < ARENA_PROCESSES)
        return profile_named_child(profile, node, "[too many stacks]", FRAME_NOTE);
    const Site *sites[ARENA_DEPTH];
    size_t depth = preloading_sites(preloading, stack, sites);
    /* The dynamic loader's first function has no unwind table to say that it is the first. */
    bool cut = stack->cut && !(depth && rule_step(sites[depth - 1]->rule, &(Snapshot){0}) == STEP_ROOT);
    node = unwind_add_sites(profile, node, sites, depth, cut);
    return *stack->leaf ? add_leaf(profile, node, stack, depth ? sites[0] : NULL) : node;
}

void preloading_set_gaps(const Preloading *preloading, Value *value) {
    const Arena *arena = preloading ? preloading->arena : NULL;
    value_set(value, "lost", arena ? value_number((double)arena->lost, UNIT_NONE) : value_pending(UNIT_NONE));
    value_set(value, "unseen",
              arena ? value_number((double)count_unseen(arena), UNIT_NONE) : value_pending(UNIT_NONE));
}

bool frame_is_cxx_library(const Frame *frame) {
    return g_str_has_prefix(frame->name, "std::") || g_str_has_prefix(frame->name, "__gnu_cxx::") ||
           g_str_has_prefix(frame->name, "__gthread");
}
