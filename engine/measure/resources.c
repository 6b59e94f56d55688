/* The formats are those of the kernel's Documentation/filesystems/proc.rst and admin-guide/iostats.rst. */
#include "measure/resources.h"

#include "os/file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The last readings of a disk, or of one direction of a link. */
typedef struct {
    double bytes, packets, drops, errors;
} Counts;

/* What is known of one disk or link. */
typedef struct {
    bool is_disk, counts_errors;
    double bytes_per_s; /* a link's speed, or NaN */
    double busy_s[2];   /* at the last reading; a link has two directions */
    Counts counts[2];
} Device;

struct Resources {
    char *root;
    GHashTable *disks, *links; /* from names to Devices */
    double disk_busy_s, network_busy_s;
    Counts of_disks, of_links; /* NaN until something is known */
};

Resources *resources_new(const char *root) {
    const Counts unknown = {NAN, NAN, NAN, NAN};
    Resources *resources = g_new(Resources, 1);
    *resources = (Resources){g_strdup(root), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                             .of_disks = unknown, .of_links = unknown};
    return resources;
}

void resources_free(Resources *resources) {
    g_hash_table_unref(resources->disks);
    g_hash_table_unref(resources->links);
    g_free(resources->root);
    g_free(resources);
}

/* The file ROOT/FOLDER/NAME/LEAF, where LEAF may be NULL. */
static char *read_file(const Resources *resources, const char *folder, const char *name, const char *leaf) {
    g_autofree char *path = g_build_filename(resources->root, folder, name, leaf, NULL);
    return file_read_kernel(path);
}

/* Adds to a total that is NaN until something is known. */
static void accumulate(double *total, double amount) {
    if (!isnan(amount))
        *total = isnan(*total) ? amount : *total + amount;
}

/* A sum of the counters themselves would fall when one is reset, or when a container takes its link away. */
static void add_growth(double *total, double *last, double now) {
    if (isnan(now))
        return;
    accumulate(total, fmax(0, now - *last));
    *last = now;
}

static void add_counts(Counts *total, Counts *last, Counts now) {
    add_growth(&total->bytes, &last->bytes, now.bytes);
    add_growth(&total->packets, &last->packets, now.packets);
    add_growth(&total->drops, &last->drops, now.drops);
    add_growth(&total->errors, &last->errors, now.errors);
}

static double stall_s(const Resources *resources, const char *resource) {
    g_autofree char *text = read_file(resources, "proc/pressure", resource, NULL);
    return kernel_number(text, "total=", 0) / 1e6;
}

/* Time that a hypervisor stole counts as busy, since nothing here could have used it. */
static void read_cpu(const Resources *resources, ResourceTotals *totals) {
    enum { IDLE = 3, IOWAIT, STEAL = 7 };
    g_autofree char *text = read_file(resources, "proc", "stat", NULL);
    totals->cpu_ticks = 0;
    for (size_t column = 0; column <= STEAL; column++)
        totals->cpu_ticks += kernel_number(text, "cpu ", column);
    totals->cpu_busy_ticks =
        totals->cpu_ticks - kernel_number(text, "cpu ", IDLE) - kernel_number(text, "cpu ", IOWAIT);
    totals->cpu_stall_s = stall_s(resources, "cpu");
}

static void read_memory(const Resources *resources, ResourceTotals *totals) {
    g_autofree char *sizes = read_file(resources, "proc", "meminfo", NULL);
    g_autofree char *events = read_file(resources, "proc", "vmstat", NULL);
    totals->memory_used = 1 - kernel_number(sizes, "MemAvailable:", 0) / kernel_number(sizes, "MemTotal:", 0);
    totals->oom_kills = kernel_number(events, "oom_kill ", 0);
    totals->memory_stall_s = stall_s(resources, "memory");
}

static Device *add_device(GHashTable *devices, const char *name) {
    Device *device = g_new(Device, 1);
    *device = (Device){.bytes_per_s = NAN, .busy_s = {NAN, NAN}};
    g_hash_table_insert(devices, g_strdup(name), device);
    return device;
}

/* Raises *BUSIEST_S to how much *LAST_S has grown. */
static void note_busy(double *last_s, double now_s, double *busiest_s) {
    if (!isnan(now_s))
        *busiest_s = fmax(*busiest_s, fmax(0, now_s - *last_s));
    *last_s = now_s;
}

static double disk_errors(const Resources *resources, const char *name) {
    g_autofree char *count = read_file(resources, "sys/block", name, "device/ioerr_cnt");
    return count ? g_ascii_strtod(count, NULL) : NAN;
}

/* Partitions, loops and volumes have no device of their own, and would count the same bytes again. So would
 * a multipath NVMe disk, whose paths are listed too; its device is a subsystem, which has an iopolicy. */
static Device *find_disk(Resources *resources, const char *name) {
    Device *disk = g_hash_table_lookup(resources->disks, name);
    if (disk)
        return disk;
    g_autofree char *path = g_build_filename(resources->root, "sys/block", name, "device", NULL);
    g_autofree char *policy = read_file(resources, "sys/block", name, "device/iopolicy");
    disk = add_device(resources->disks, name);
    disk->is_disk = g_file_test(path, G_FILE_TEST_EXISTS) && !policy;
    disk->counts_errors = disk->is_disk && !isnan(disk_errors(resources, name));
    return disk;
}

static void read_disks(Resources *resources, ResourceTotals *totals) {
    enum { SECTORS_READ = 3 + 2, SECTORS_WRITTEN = 3 + 6, BUSY_MS = 3 + 9, SECTOR_BYTES = 512 };
    g_autofree char *text = read_file(resources, "proc", "diskstats", NULL);
    double busiest_s = NAN;
    for (char *rest = text, *line, name[64]; (line = strsep(&rest, "\n"));) {
        Device *disk = sscanf(line, "%*s %*s %63s", name) == 1 ? find_disk(resources, name) : NULL;
        if (!disk || !disk->is_disk)
            continue;
        double sectors = kernel_number(line, "", SECTORS_READ) + kernel_number(line, "", SECTORS_WRITTEN);
        double errors = disk->counts_errors ? disk_errors(resources, name) : NAN;
        add_counts(&resources->of_disks, disk->counts, (Counts){sectors * SECTOR_BYTES, .errors = errors});
        note_busy(disk->busy_s, kernel_number(line, "", BUSY_MS) / 1e3, &busiest_s);
    }
    totals->disk_bytes = resources->of_disks.bytes;
    totals->disk_errors = resources->of_disks.errors;
    accumulate(&resources->disk_busy_s, busiest_s);
    totals->disk_busy_s = isnan(busiest_s) ? NAN : resources->disk_busy_s;
    totals->disk_stall_s = stall_s(resources, "io");
}

static Device *find_link(Resources *resources, const char *name) {
    Device *link = g_hash_table_lookup(resources->links, name);
    if (link)
        return link;
    g_autofree char *speed = read_file(resources, "sys/class/net", name, "speed");
    double megabits_per_s = kernel_number(speed, "", 0);
    link = add_device(resources->links, name);
    link->bytes_per_s = megabits_per_s > 0 ? megabits_per_s * 1e6 / 8 : NAN;
    return link;
}

static void read_network(Resources *resources, ResourceTotals *totals) {
    enum { BYTES, PACKETS, ERRORS, DROPS, COLUMNS_A_DIRECTION = 8 };
    g_autofree char *text = read_file(resources, "proc", "net/dev", NULL);
    double busiest_s = NAN;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        const char *name = g_strchug(strsep(&line, ":"));
        /* Loopback receives the very bytes that it sends. */
        for (size_t way = 0; line && way < (g_str_equal(name, "lo") ? 1 : 2); way++) {
            Device *link = find_link(resources, name);
            size_t first = way * COLUMNS_A_DIRECTION;
            Counts now = {kernel_number(line, "", first + BYTES), kernel_number(line, "", first + PACKETS),
                          kernel_number(line, "", first + DROPS), kernel_number(line, "", first + ERRORS)};
            add_counts(&resources->of_links, &link->counts[way], now);
            note_busy(&link->busy_s[way], now.bytes / link->bytes_per_s, &busiest_s);
        }
    }
    totals->network_bytes = resources->of_links.bytes;
    totals->packets = resources->of_links.packets + resources->of_links.drops;
    totals->packets_lost = resources->of_links.drops;
    totals->network_errors = resources->of_links.errors;
    accumulate(&resources->network_busy_s, busiest_s);
    totals->network_busy_s = isnan(busiest_s) ? NAN : resources->network_busy_s;
}

ResourceTotals resources_read(Resources *resources) {
    ResourceTotals totals;
    read_cpu(resources, &totals);
    read_memory(resources, &totals);
    read_disks(resources, &totals);
    read_network(resources, &totals);
    return totals;
}
