/* Names and units for the headings of vmstat(8), mpstat(1), pidstat(1), iostat(1) and sar(1). Their kB is
 * 1,024 bytes. A heading that is not listed keeps its letters, and its shape gives its unit. */
#include "readers/heading.h"
#include "readers/monitor.h"

static const struct {
    const char *ours, *theirs[6];
} known[] = {
    {"processor", {"CPU"}},
    {"device", {"Device", "Device:", "DEV"}},
    {"interface", {"IFACE"}},
    {"filesystem", {"FILESYSTEM", "MOUNTPOINT"}},
    {"name", {"INTR", "NODE", "TTY"}},
    {"user_name", {"USER"}},
    {"user (%)", {"%usr", "us"}},
    {"system (%)", {"%sys", "sy"}},
    {"idle (%)", {"id"}},
    {"iowait (%)", {"wa"}},
    {"steal (%)", {"st"}},
    {"guest (%)", {"gu"}},
    {"user_time (ms)", {"usr-ms"}},
    {"system_time (ms)", {"system-ms"}},
    {"guest_time (ms)", {"guest-ms"}},
    {"runnable", {"r", "runq-sz"}},
    {"blocked", {"b"}},
    {"tasks", {"plist-sz"}},
    {"interrupts (/s)", {"in", "intr/s"}},
    {"switches (/s)", {"cs", "cswch/s"}},
    {"involuntary_switches (/s)", {"nvcswch/s"}},
    {"minor_faults (/s)", {"minflt/s"}},
    {"major_faults (/s)", {"majflt/s"}},
    {"swapped (KiB)", {"swpd", "kbswpused"}},
    {"free (KiB)", {"free", "kbmemfree"}},
    {"available (KiB)", {"kbavail"}},
    {"used (KiB)", {"kbmemused"}},
    {"buffers (KiB)", {"buff"}},
    {"cache (KiB)", {"cache", "kbcached"}},
    {"inactive (KiB)", {"inact", "kbinact"}},
    {"active (KiB)", {"active"}},
    {"committed (KiB)", {"kbcommit"}},
    {"vsz (KiB)", {"VSZ"}},
    {"rss (KiB)", {"RSS"}},
    {"stack_size (KiB)", {"StkSize"}},
    {"stack_used (KiB)", {"StkRef"}},
    {"swap_in (KiB/s)", {"si"}},
    {"swap_out (KiB/s)", {"so"}},
    {"paged_in (KiB/s)", {"pgpgin/s"}},
    {"paged_out (KiB/s)", {"pgpgout/s"}},
    {"transfers (/s)", {"tps"}},
    {"reads (/s)", {"r/s", "rtps"}},
    {"writes (/s)", {"w/s", "wtps"}},
    {"discards (/s)", {"d/s", "dtps"}},
    {"flushes (/s)", {"f/s"}},
    {"read (KiB/s)", {"bi", "rkB/s", "kB_read/s", "kB_rd/s"}},
    {"written (KiB/s)", {"bo", "wkB/s", "kB_wrtn/s", "kB_wr/s"}},
    {"discarded (KiB/s)", {"dkB/s", "kB_dscd/s"}},
    {"cancelled (KiB/s)", {"kB_ccwr/s"}},
    {"read (MiB/s)", {"rMB/s", "MB_read/s"}},
    {"written (MiB/s)", {"wMB/s", "MB_wrtn/s"}},
    {"discarded (MiB/s)", {"dMB/s", "MB_dscd/s"}},
    {"read_sectors (/s)", {"rsec/s", "rd_sec/s", "bread/s", "Blk_read/s"}},
    {"written_sectors (/s)", {"wsec/s", "wr_sec/s", "bwrtn/s", "Blk_wrtn/s"}},
    {"request_sectors", {"avgrq-sz"}},
    {"request_size (KiB)", {"areq-sz"}},
    {"read_size (KiB)", {"rareq-sz"}},
    {"write_size (KiB)", {"wareq-sz"}},
    {"discard_size (KiB)", {"dareq-sz"}},
    {"queue", {"aqu-sz", "avgqu-sz"}},
    {"svctm (ms)", {"svctm"}},
    {"received (KiB/s)", {"rxkB/s"}},
    {"sent (KiB/s)", {"txkB/s"}},
    {"packets_received (/s)", {"rxpck/s"}},
    {"packets_sent (/s)", {"txpck/s"}},
    {"throughput (KiB/s)", {"kB/s"}},
    {"throughput (MiB/s)", {"MB/s"}},
};

/* The first that matches applies. An ending keeps %rrqm apart from rrqm/s. */
static const struct {
    const char *pattern, *ours;
} shapes[] = {
    {"^%(.?rqm)$", "\\1_share (%)"},
    {"^%(.+)$", "\\1 (%)"},
    {"^(\\d+)/s$", "irq_\\1 (/s)"},
    {"^([A-Z_]+)/s$", "irq_\\1 (/s)"},
    {"^([kM])B_(.+)/s$", "\\2 (\\U\\1\\EiB/s)"},
    {"^([kM])B_(.+)$", "total_\\2 (\\U\\1\\EiB)"},
    {"^(.+)/s$", "\\1 (/s)"},
    {"^(kb)(.+)$", "\\2 (KiB)"},
    {"^(MB)(.+)$", "\\2 (MiB)"},
    {"^(.*await)$", "\\1 (ms)"},
};

const char *monitor_heading(const char *heading) {
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_strv_contains(known[i].theirs, heading))
            return g_intern_static_string(known[i].ours);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes) && g_str_is_ascii(heading); i++) {
        g_autoptr(GRegex) shape = g_regex_new(shapes[i].pattern, 0, 0, NULL);
        if (g_regex_match(shape, heading, 0, NULL)) {
            g_autofree char *ours = g_regex_replace(shape, heading, -1, 0, shapes[i].ours, 0, NULL);
            return g_intern_string(ours);
        }
    }
    g_autofree char *name = heading_name(heading);
    return g_intern_string(name);
}
