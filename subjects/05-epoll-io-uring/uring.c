/* Completion: queue operations in memory that is shared with the kernel, and collect their results from it.
 * One system call submits a whole batch and waits for the next. Each connection has one operation under way,
 * so the kernel never holds a buffer that is being reused. */
#include "http.h"
#include "listener.h"

#include <err.h>
#include <liburing.h>
#include <string.h>

enum {
    BATCH = 1024,
    ACCEPTS = 32,     /* under way at once, so that a burst of clients is taken in batches too */
    REGISTERED = 256, /* connections with registered buffers, which count against `ulimit -l` */
    POLL_IDLE_MS = 10,
};

/* An operation's tag is its connection's descriptor, or one of these. */
enum { ACCEPTED = MOST_DESCRIPTORS, RESTED, CLOSED };

static Http connections[MOST_DESCRIPTORS];
static struct io_uring ring;
static int listener;
static bool submit_each, sqpoll, fixed_files, fixed_buffers;

static void must(int result, const char *what) {
    if (result < 0 && result != -EINTR)
        errx(1, "%s: %s", what, strerror(-result));
}

static struct io_uring_sqe *new_entry(void) {
    struct io_uring_sqe *entry;
    while (!(entry = io_uring_get_sqe(&ring)))
        must(io_uring_submit(&ring), "submitting");
    return entry;
}

static void queue_accept(void) {
    struct io_uring_sqe *entry = new_entry();
    io_uring_prep_accept(entry, listener, NULL, NULL, 0);
    entry->user_data = ACCEPTED;
}

static void queue_rest(void) {
    static struct __kernel_timespec rest = {.tv_nsec = RETRY_MS * 1000000L};
    struct io_uring_sqe *entry = new_entry();
    io_uring_prep_timeout(entry, &rest, 0, 0);
    entry->user_data = RESTED;
}

/* A socket's slot in the table of fixed files has the number of its descriptor; -1 empties a slot. */
static void set_slot(int slot, int fd) {
    if (fixed_files)
        must(io_uring_register_files_update(&ring, (unsigned)slot, &fd, 1), "updating a fixed file");
}

static void queue_close(int fd) {
    set_slot(fd, -1);
    struct io_uring_sqe *entry = new_entry();
    io_uring_prep_close(entry, fd);
    entry->user_data = CLOSED;
}

static void queue_next_step(int fd) {
    Step step = http_next(&connections[fd]);
    if (step.action == CLOSE)
        return queue_close(fd);
    struct io_uring_sqe *entry = new_entry();
    bool registered = fixed_buffers && fd < REGISTERED;
    if (registered && step.action == READ)
        io_uring_prep_read_fixed(entry, fd, step.bytes, step.size, 0, 0);
    else if (registered)
        io_uring_prep_write_fixed(entry, fd, step.bytes, step.size, 0, 0);
    else if (step.action == READ)
        io_uring_prep_recv(entry, fd, step.bytes, step.size, 0);
    else
        io_uring_prep_send(entry, fd, step.bytes, step.size, 0);
    if (fixed_files)
        entry->flags |= IOSQE_FIXED_FILE;
    entry->user_data = (unsigned)fd;
}

static void complete(int tag, int result) {
    if (tag == ACCEPTED && result >= 0) {
        connections[result] = (Http){0};
        set_slot(result, result);
        queue_next_step(result);
        queue_accept();
    } else if (tag == ACCEPTED) {
        queue_rest();
    } else if (tag == RESTED) {
        queue_accept();
    } else if (tag != CLOSED) {
        http_advance(&connections[tag], result);
        queue_next_step(tag);
    }
}

static void set_up(int count, char **flags) {
    for (int i = 0; i < count; i++) {
        bool *flag = strcmp(flags[i], "--submit-each") == 0     ? &submit_each
                     : strcmp(flags[i], "--sqpoll") == 0        ? &sqpoll
                     : strcmp(flags[i], "--fixed-files") == 0   ? &fixed_files
                     : strcmp(flags[i], "--fixed-buffers") == 0 ? &fixed_buffers
                                                                : NULL;
        if (!flag)
            errx(2, "the flags are --submit-each, --sqpoll, --fixed-files and --fixed-buffers");
        *flag = true;
    }
    unsigned descriptors = limit_descriptors();
    /* There is room for every operation to complete at once. */
    struct io_uring_params setup = {.flags = IORING_SETUP_CQSIZE | (sqpoll ? IORING_SETUP_SQPOLL : 0),
                                    .cq_entries = MOST_DESCRIPTORS + ACCEPTS,
                                    .sq_thread_idle = POLL_IDLE_MS};
    must(io_uring_queue_init_params(BATCH, &ring, &setup), "setting up io_uring");
    if (fixed_files) {
        static int empty[MOST_DESCRIPTORS];
        memset(empty, -1, sizeof empty);
        must(io_uring_register_files(&ring, empty, descriptors), "registering files");
    }
    if (fixed_buffers)
        must(io_uring_register_buffers(&ring, &(struct iovec){connections, REGISTERED * sizeof(Http)}, 1),
             "registering buffers (see ulimit -l)");
}

int main(int argc, char **argv) {
    set_up(argc - 1, argv + 1);
    listener = listen_on_port(0);
    for (int i = 0; i < ACCEPTS; i++)
        queue_accept();

    for (;;) {
        must(io_uring_submit_and_wait(&ring, io_uring_cq_ready(&ring) ? 0 : 1), "submitting");
        struct io_uring_cqe *done[BATCH];
        unsigned count = io_uring_peek_batch_cqe(&ring, done, BATCH);
        for (unsigned i = 0; i < count; i++) {
            complete((int)done[i]->user_data, done[i]->res);
            io_uring_cqe_seen(&ring, done[i]);
            if (submit_each)
                must(io_uring_submit(&ring), "submitting");
        }
    }
}
