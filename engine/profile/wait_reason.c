#include "profile/wait_reason.h"

#include <glib.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* Without a reason, the call's first argument is a descriptor, which tells. */
// clang-format off
static const struct {
    long number;
    const char *reason;
} calls[] = {
    {SYS_nanosleep, "[sleep]"}, {SYS_clock_nanosleep, "[sleep]"},
    {SYS_futex, "[futex]"},
    {SYS_flock, "[lock]"}, {SYS_fcntl, "[lock]"}, {SYS_semop, "[lock]"}, {SYS_semtimedop, "[lock]"},
    {SYS_epoll_pwait, "[epoll]"}, {SYS_epoll_pwait2, "[epoll]"},
    {SYS_ppoll, "[poll]"}, {SYS_pselect6, "[poll]"},
    {SYS_wait4, "[child]"}, {SYS_waitid, "[child]"}, {SYS_clone, "[child]"}, {SYS_clone3, "[child]"},
    {SYS_rt_sigsuspend, "[signal wait]"}, {SYS_rt_sigtimedwait, "[signal wait]"},
    {SYS_accept, "[socket]"}, {SYS_accept4, "[socket]"}, {SYS_connect, "[socket]"},
    {SYS_recvfrom, "[socket]"}, {SYS_recvmsg, "[socket]"}, {SYS_recvmmsg, "[socket]"},
    {SYS_sendto, "[socket]"}, {SYS_sendmsg, "[socket]"}, {SYS_sendmmsg, "[socket]"},
    {SYS_fsync, "[disk]"}, {SYS_fdatasync, "[disk]"}, {SYS_sync, "[disk]"}, {SYS_syncfs, "[disk]"},
    {SYS_sync_file_range, "[disk]"}, {SYS_msync, "[disk]"}, {SYS_fallocate, "[disk]"},
    {SYS_ftruncate, "[disk]"}, {SYS_getdents64, "[disk]"}, {SYS_io_getevents, "[disk]"},
    {SYS_openat, "[open]"}, {SYS_io_uring_enter, "[io_uring]"},
    {SYS_read, NULL}, {SYS_readv, NULL}, {SYS_pread64, NULL}, {SYS_preadv, NULL}, {SYS_preadv2, NULL},
    {SYS_write, NULL}, {SYS_writev, NULL}, {SYS_pwrite64, NULL}, {SYS_pwritev, NULL}, {SYS_pwritev2, NULL},
    {SYS_sendfile, NULL}, {SYS_copy_file_range, NULL},
#ifdef SYS_epoll_wait /* newer architectures have only the calls above */
    {SYS_epoll_wait, "[epoll]"}, {SYS_poll, "[poll]"}, {SYS_select, "[poll]"}, {SYS_vfork, "[child]"},
    {SYS_pause, "[signal wait]"}, {SYS_open, "[open]"},
#endif
};
// clang-format on

static const char *descriptor_reason(pid_t tid, int fd) {
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", tid, fd);
    struct stat status;
    switch (stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0) {
    case S_IFIFO:
        return "[pipe]";
    case S_IFSOCK:
        return "[socket]";
    case S_IFREG:
    case S_IFBLK:
        return "[disk]";
    case S_IFCHR:
        return "[device]";
    default:
        return "[other wait]";
    }
}

const char *wait_reason(pid_t tid, long number, uint64_t first_argument) {
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (calls[i].number == number)
            return calls[i].reason ?: descriptor_reason(tid, (int)first_argument);
    return "[other wait]";
}
