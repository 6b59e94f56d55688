/* Workers take the next item from a shared counter, and append what they made to a shared file. */
#include "os/workers.h"

#include "base/error.h"
#include "os/file.h"
#include "os/machine.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    atomic_size_t next, file_length;
    struct {
        size_t offset, size; /* 0 until it is written */
    } items[];
} Board;

typedef struct {
    size_t count;
    GBytes *(*work)(size_t index, void *data);
    void *data;
    Board *board;
    Fd file;
} Crew;

G_GNUC_NORETURN static void work_off(const Crew *crew) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t index; (index = crew->board->next++) < crew->count;) {
        g_autoptr(GBytes) made = crew->work(index, crew->data);
        size_t size = g_bytes_get_size(made);
        size_t offset = atomic_fetch_add(&crew->board->file_length, size);
        crew->board->items[index].offset = offset;
        if (pwrite(crew->file, g_bytes_get_data(made, NULL), size, (off_t)offset) == (ssize_t)size)
            crew->board->items[index].size = size;
    }
    _exit(0);
}

/* Returns when every worker has ended, by finishing or by crashing. */
static bool run_shift(const Crew *crew, GError **error) {
    int wanted = machine_cpus(), started = 0;
    g_autofree pid_t *pids = g_new(pid_t, wanted);
    for (; started < wanted && (pids[started] = fork()) >= 0; started++)
        if (pids[started] == 0)
            work_off(crew);
    if (!started)
        return fail_errno(error, "cannot start a worker");
    while (started)
        waitpid(pids[--started], NULL, 0);
    return true;
}

static GPtrArray *collect(const Crew *crew, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(crew->file, FALSE, error);
    if (!file)
        return NULL;
    g_autoptr(GBytes) all = g_mapped_file_get_bytes(file);
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 0; i < crew->count; i++) {
        size_t offset = crew->board->items[i].offset, size = crew->board->items[i].size;
        g_ptr_array_add(items, size ? g_bytes_new_from_bytes(all, offset, size) : NULL);
    }
    return items;
}

GPtrArray *workers_map(size_t count, GBytes *(*work)(size_t index, void *data), void *data, GError **error) {
    size_t board_size = sizeof(Board) + count * sizeof(((Board *)NULL)->items[0]);
    g_auto(Fd) file = memfd_create("items", MFD_CLOEXEC);
    Board *board = file < 0
                       ? MAP_FAILED
                       : mmap(NULL, board_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED) {
        fail_errno(error, "cannot share memory with workers");
        return NULL;
    }
    Crew crew = {count, work, data, board, file};
    bool going = true;
    while (going && board->next < count)
        going = run_shift(&crew, error);
    GPtrArray *items = going ? collect(&crew, error) : NULL;
    munmap(board, board_size);
    return items;
}
