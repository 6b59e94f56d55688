#include "blocks/stale.h"
#include "cli/flags.h"
#include "cli/subcommand.h"
#include "os/file.h"
#include "report/comparison.h"
#include "report/report.h"

#include <stdio.h>
#include <string.h>

static GPtrArray *read_records(char **paths, GError **error) {
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    for (char **path = paths; *path; path++) {
        g_autofree char *folder = record_locate(*path);
        Record *record = folder ? record_read_whole(folder, error) : NULL;
        if (!record) {
            fail(error, "there is no record at %s; name a record's folder, or out/NAME for its newest",
                 *path);
            return NULL;
        }
        g_ptr_array_add(records, record);
    }
    return g_steal_pointer(&records);
}

static Status publish(const Store *store, const char *markdown, const Value *params) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = store_fresh_work_folder(store, &error);
    g_autofree char *path = folder ? g_build_filename(folder, "compare.md", NULL) : NULL;
    if (!path || !file_create(path, markdown, strlen(markdown), &error))
        return say_error(error, STATUS_PROBLEM);
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Plan) plan = plan_load(path, NULL, folder, mistakes);
    if (mistakes_count(mistakes))
        return say_mistakes(mistakes, STATUS_PROBLEM);
    g_autoptr(Evaluation) evaluation = evaluation_of_record(plan, params, NULL);
    g_autoptr(Report) report = report_make(&(ReportRequest){evaluation, .store = store});
    if (!file_replace(store_page(store), report->html->str, report->html->len, &error))
        return say_error(error, STATUS_PROBLEM);
    puts(store_page(store));
    return say_mistakes(report->problems, STATUS_PROBLEM);
}

static Status perform(char **operands) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) records = read_records(operands, &error);
    g_autoptr(Store) store =
        records ? store_open(flags_out_folder(), "compare", "(built in)", STORE_RUN, &error) : NULL;
    if (!store)
        return say_error(error, STATUS_INVALID);
    g_autoptr(Value) params = value_record();
    g_autofree char *markdown = comparison_notebook(records, operands, params);
    return publish(store, markdown, params);
}

const Subcommand command_compare = {.name = "compare",
                                    .operands = "RECORD RECORD...",
                                    .fewest = 2,
                                    .most = MOST_COMPARED,
                                    .summary =
                                        "Set runs, commits or machines side by side, executing nothing",
                                    .flags = {store_flags},
                                    .perform = perform};
