#include "test.h"

#include "measure/bottleneck.h"
#include "measure/use.h"
#include "model/table.h"
#include "os/file.h"

static void assert_verdict(Symptoms symptoms, const char *verdict) {
    g_autoptr(Value) value = value_record();
    symptoms.wall_s = 10;
    symptoms.largest_rss_bytes = symptoms.largest_rss_bytes ?: 1e6;
    bottleneck_judge(&symptoms, value);
    assert_string_equal(value_get_text(value, "verdict") ?: "none", verdict);
}

TEST(the_largest_share_decides) {
    assert_verdict((Symptoms){.user_s = 9, .runnable = 90, .asleep = 10}, "CPU-bound");
    assert_verdict((Symptoms){.system_s = 2, .runnable = 20, .blocked = 80}, "I/O-bound");
    assert_verdict((Symptoms){.user_s = 1, .runnable = 10, .asleep = 90}, "wait-bound");
    assert_verdict((Symptoms){.user_s = 9, .runnable = 3}, "none");
    /* Eight threads for a fifth of the time. */
    assert_verdict((Symptoms){.user_s = 16, .runnable = 20, .asleep = 80}, "wait-bound");
}

TEST(other_work_on_the_machine_changes_nothing) {
    assert_verdict((Symptoms){.user_s = 1, .runnable = 98, .asleep = 2}, "CPU-bound");
    assert_verdict((Symptoms){.system_s = 0.5, .runnable = 80, .blocked = 20}, "I/O-bound");
    assert_verdict((Symptoms){.runnable = 20, .blocked = 80, .memory_stall_s = 9}, "I/O-bound");
    /* Unless it leaves next to nothing to judge by. */
    assert_verdict((Symptoms){.system_s = 0.1, .runnable = 30}, "none");
}

TEST(queueing_behind_the_sampler_is_not_believed) {
    assert_verdict((Symptoms){.system_s = 3.2, .runnable = 71, .blocked = 29, .ran_s = 100, .queued_s = 5},
                   "I/O-bound");
}

TEST(memory_means_faults_in_a_large_process_or_paging) {
    Symptoms faulting = {.user_s = 1, .system_s = 9, .minor_faults = 4e6, .runnable = 100};
    assert_verdict(faulting, "CPU-bound");
    faulting.largest_rss_bytes = 1e9;
    assert_verdict(faulting, "memory-bound");
    faulting.minor_faults = 1000;
    assert_verdict(faulting, "CPU-bound");
    assert_verdict((Symptoms){.blocked = 100, .major_faults = 5e4, .memory_stall_s = 9}, "memory-bound");
    assert_verdict((Symptoms){.blocked = 100, .major_faults = 5e4}, "I/O-bound");
}

static void put(const char *root, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_true(folder_create(folder, NULL) && g_file_set_contents(path, text, -1, NULL));
}

static void assert_cell(const Value *use, const char *column, size_t row, double expected) {
    double number = column_number(table_find(use->table, column, NULL), row);
    if (isnan(expected))
        assert_true(isnan(number));
    else
        assert_near(number, expected, 1e-9);
}

TEST(the_table_comes_from_proc_and_admits_its_gaps) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put(root, "sys/block/sda/device/ioerr_cnt", "0x1\n");
    put(root, "sys/class/net/eth0/speed", "8\n");
    put(root, "proc/stat", "cpu  100 0 0 100 0 0 0 0 0 0\n");
    put(root, "proc/pressure/io", "some avg10=0.00 total=1000000\nfull avg10=0.00 total=7\n");
    put(root, "proc/diskstats", " 8 0 sda 0 0 0 0 0 0 0 0 0 100 0\n 8 1 sda1 0 0 0 0 0 0 0 0 0 0 0\n");
    put(root, "proc/net/dev", "Inter-| Receive\n  eth0:0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n");
    g_autoptr(Resources) resources = resources_new(root);
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(UseSample));
    UseLog log = {.samples = samples};
    use_log_add(&log, &(UseSample){0, .machine = resources_read(resources)});
    put(root, "sys/block/sda/device/ioerr_cnt", "0x11\n");
    put(root, "proc/stat", "cpu  150 0 50 300 100 0 0 0 0 0\n");
    put(root, "proc/meminfo", "MemTotal: 1000 kB\nMemFree: 1 kB\nMemAvailable: 600 kB\n");
    put(root, "proc/pressure/io", "some avg10=0.00 total=1500000\nfull avg10=0.00 total=7\n");
    put(root, "proc/diskstats", " 8 0 sda 0 0 0 0 0 0 8 0 0 1100 0\n 8 1 sda1 0 0 0 0 0 0 8 0 0 2000 0\n");
    put(root, "proc/net/dev", "Inter-| Receive\n  eth0:1000 9 3 1 0 0 0 0 1500000 90 0 0 0 0 0 0\n");
    use_log_add(&log, &(UseSample){2, .machine = resources_read(resources)});
    tree_remove(root, NULL);
    g_autoptr(Value) use = use_value(&log);
    const double expected[][3] = {{0.25, NAN, NAN}, {0.4, NAN, NAN}, {0.5, 0.25, 16}, {0.75, 0.01, 3}};
    for (size_t row = 0; row < G_N_ELEMENTS(expected); row++) {
        assert_cell(use, "utilization", row, expected[row][0]);
        assert_cell(use, "saturation", row, expected[row][1]);
        assert_cell(use, "errors", row, expected[row][2]);
    }
    assert_cell(value_get(use, "series"), "disk_rate", 0, 2048);
}

TEST(a_multipath_disk_counts_once_and_a_vanished_link_takes_nothing_back) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put(root, "sys/block/nvme0c0n1/device/model", "");
    put(root, "sys/block/nvme0n1/device/iopolicy", "numa\n");
    put(root, "proc/diskstats", "0 0 nvme0c0n1 0 0 0 0 0 0 0 0 0 0 0\n259 1 nvme0n1 0 0 0 0 0 0 0 0 0 0 0\n");
    put(root, "proc/net/dev", "lo: 100 1 0 0 0 0 0 0\nveth0: 9000 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n");
    g_autoptr(Resources) resources = resources_new(root);
    ResourceTotals before = resources_read(resources);
    put(root, "proc/diskstats", "0 0 nvme0c0n1 1 0 8 0 0 0 0 0 0 0 0\n259 1 nvme0n1 1 0 8 0 0 0 0 0 0 0 0\n");
    put(root, "proc/net/dev", "lo: 600 2 0 0 0 0 0 0\n");
    ResourceTotals after = resources_read(resources);
    tree_remove(root, NULL);
    assert_near(after.disk_bytes - before.disk_bytes, 4096, 1e-9);
    assert_near(after.network_bytes - before.network_bytes, 500, 1e-9);
}

TEST(a_long_log_stays_small_and_keeps_its_ends_and_peak) {
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(UseSample));
    UseLog log = {.samples = samples};
    for (int i = 0; i <= 10000; i++)
        use_log_add(&log, &(UseSample){i, .machine = {.memory_used = i == 77 ? 0.9 : 0.1, .oom_kills = i}});
    assert_in_range(samples->len, MOST_USE_SAMPLES / 2, MOST_USE_SAMPLES);
    g_autoptr(Value) use = use_value(&log);
    assert_cell(use, "utilization", 1, 0.9);
    assert_cell(use, "errors", 1, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_share_decides),
        cmocka_unit_test(other_work_on_the_machine_changes_nothing),
        cmocka_unit_test(queueing_behind_the_sampler_is_not_believed),
        cmocka_unit_test(memory_means_faults_in_a_large_process_or_paging),
        cmocka_unit_test(the_table_comes_from_proc_and_admits_its_gaps),
        cmocka_unit_test(a_multipath_disk_counts_once_and_a_vanished_link_takes_nothing_back),
        cmocka_unit_test(a_long_log_stays_small_and_keeps_its_ends_and_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
