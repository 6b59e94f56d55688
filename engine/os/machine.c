#include "os/machine.h"

#include "base/text.h"
#include "os/file.h"

#include <gnu/libc-version.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <unistd.h>

int machine_cpus(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}

Machine machine_describe(void) {
    g_autofree char *processors = file_read_kernel("/proc/cpuinfo");
    g_autofree char *huge_pages = file_read_kernel("/sys/kernel/mm/transparent_hugepage/enabled");
    g_autofree char *hypervisor = text_capture("^flags.* (hypervisor)\\b", processors);
    struct utsname names;
    uname(&names);
    double load = NAN;
    getloadavg(&load, 1);
    return (Machine){.processor = text_capture("^model name\\s*: (.+)", processors),
                     .architecture = g_strdup(names.machine),
                     .system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME),
                     .kernel = g_strconcat(names.sysname, " ", names.release, NULL),
                     .libc = g_strconcat("glibc ", gnu_get_libc_version(), NULL),
                     .governor = file_read_kernel("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
                     .huge_pages = text_capture("\\[(\\w+)\\]", huge_pages),
                     .virtual = hypervisor != NULL,
                     .memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                     .load_average = load,
                     .cpus = machine_cpus()};
}

void machine_clear(Machine *machine) {
    char *texts[] = {machine->processor, machine->architecture, machine->system,    machine->kernel,
                     machine->libc,      machine->governor,     machine->huge_pages};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

/* An abstract socket's name is shared by all users, and vanishes with its process. Each run takes a name of
 * its own, so that it is still seen when an earlier one has ended. */
int machine_claim(bool *has_company) {
    enum { NAMES = 32 };
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    g_auto(Fd) probe = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool is_named = false;
    *has_company = false;
    for (int i = 0; i < NAMES; i++) {
        struct sockaddr_un name = {AF_UNIX};
        g_snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "perfnote is measuring %d", i);
        if (!is_named && bind(fd, (struct sockaddr *)&name, sizeof name) == 0)
            is_named = true;
        else if (connect(probe, (struct sockaddr *)&name, sizeof name) == 0)
            *has_company = true;
    }
    return fd;
}
