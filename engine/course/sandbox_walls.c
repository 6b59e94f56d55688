/* What the sandbox is made of. Nothing of the user's is mounted in it: the helpers and the input are copied
 * in through descriptors, so it also works for an account that cannot reach them. */
#include "course/sandbox.h"

#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#define HELPERS "/perfnote/libexec/perfnote"

enum { NOBODY = 65534 };

/* What compilers and tools need, and what counters and the facts of the machine are read from. */
static const char *const system_paths[] = {"/usr",
                                           "/bin",
                                           "/sbin",
                                           "/lib",
                                           "/lib32",
                                           "/lib64",
                                           "/etc/alternatives",
                                           "/etc/ld.so.cache",
                                           "/etc/fonts",
                                           "/etc/os-release",
                                           "/sys/devices",
                                           "/sys/bus",
                                           "/sys/kernel/mm",
                                           NULL};

bool sandbox_would_show(const char *path) {
    for (const char *const *each = system_paths; *each; each++)
        if (path_is_within(path, *each))
            return true;
    return false;
}

static void add_tmpfs(GStrvBuilder *argv, const char *path, int size_mib) {
    g_autofree char *bytes = g_strdup_printf("%" G_GINT64_FORMAT, (gint64)size_mib << 20);
    g_strv_builder_add_many(argv, "--size", bytes, "--tmpfs", path, NULL);
}

static void add_system(GStrvBuilder *argv, const Sandbox *sandbox) {
    for (const char *const *path = system_paths; *path; path++) {
        /* Where /lib is a link into /usr, mounting it again would uncover what is hidden there. */
        g_autofree char *target = g_file_read_link(*path, NULL);
        g_strv_builder_add_many(argv, target ? "--symlink" : "--ro-bind-try", target ?: *path, *path, NULL);
    }
    for (const char *const *folder = sandbox->hidden; *folder; folder++)
        if (g_file_test(*folder, G_FILE_TEST_IS_DIR))
            add_tmpfs(argv, *folder, 1);
    g_strv_builder_add_many(argv, "--proc", "/proc", "--dev", "/dev", NULL);
    add_tmpfs(argv, "/dev/shm", sandbox->limits.disk_mib);
    add_tmpfs(argv, "/tmp", sandbox->limits.disk_mib);
    g_strv_builder_add_many(argv, "--remount-ro", "/dev", "--dir", SANDBOX_HOME, "--chdir", "/tmp", NULL);
}

/* The descriptor stays open for bubblewrap, which closes it. */
static bool add_copy(GStrvBuilder *argv, const char *from, const char *to, GError **error) {
    int fd = open(from, O_RDONLY);
    if (fd < 0)
        return fail_errno(error, "cannot read %s", from);
    g_autofree char *number = g_strdup_printf("%d", fd);
    g_strv_builder_add_many(argv, "--perms", "0755", "--file", number, to, NULL);
    return true;
}

static bool add_helpers(GStrvBuilder *argv, GError **error) {
    g_autofree char *folder = helper_path("");
    g_autoptr(GPtrArray) names = folder_list(folder, error);
    for (size_t i = 0; names && i < names->len; i++) {
        g_autofree char *from = helper_path(names->pdata[i]);
        g_autofree char *to = g_build_filename(HELPERS, names->pdata[i], NULL);
        if (!add_copy(argv, from, to, error))
            return false;
    }
    return names != NULL;
}

/* RLIMIT_NPROC does not bind root, not even in a user namespace, and root owns much of /proc. */
static bool leave_root(GError **error) {
    return geteuid() != 0 || (setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0) ||
           fail_errno(error, "cannot change from root to nobody");
}

/* If memory runs out between two looks at it, the kernel is to take the sandbox and spare the teacher. */
static bool volunteer_for_oom(GError **error) {
    g_auto(Fd) fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    return write(fd, "1000", 4) == 4 || fail_errno(error, "cannot set oom_score_adj");
}

bool sandbox_enter(const Sandbox *sandbox, const char *stage, const char *input, GError **error) {
    g_autofree char *bwrap = program_find("bwrap", NULL, NULL);
    if (!bwrap)
        return fail(error, "bwrap is not on PATH");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, bwrap, "--unshare-all", "--unshare-user", "--hostname", "sandbox",
                            "--as-pid-1", "--new-session", "--die-with-parent", NULL);
    add_system(builder, sandbox);
    if (!add_helpers(builder, error) || !add_copy(builder, input, SANDBOX_INPUT, error) ||
        !volunteer_for_oom(error) || !leave_root(error))
        return false;
    g_auto(GStrv) inner = sandbox_command(&(Sandbox){sandbox->limits, (const char *[]){NULL}}, stage, "-");
    g_strv_builder_add_many(builder, "--remount-ro", "/", HELPERS "/examiner", NULL);
    g_strv_builder_addv(builder, (const char **)inner + 1);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    static char *const environment[] = {"PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
                                        "HOME=" SANDBOX_HOME, "LANG=C.UTF-8", NULL};
    execve(bwrap, argv, environment);
    return fail_errno(error, "cannot start %s", bwrap);
}

static bool lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, most);
    return setrlimit(resource, &limit) == 0;
}

/* Set within the user namespace, RLIMIT_NPROC counts only the sandbox's processes. Process 1 cannot be
 * signalled from within, and one that is not dumpable keeps its memory and descriptors to itself. */
bool sandbox_confine(const Sandbox *sandbox, GError **error) {
    if (getpid() != 1)
        return fail(error, "this is not a sandbox");
    return (lower_limit(RLIMIT_NPROC, sandbox->limits.processes) && lower_limit(RLIMIT_CORE, 0) &&
            lower_limit(RLIMIT_FSIZE, (rlim_t)sandbox->limits.disk_mib << 20) &&
            prctl(PR_SET_DUMPABLE, 0) == 0) ||
           fail_errno(error, "cannot set the sandbox's limits");
}
