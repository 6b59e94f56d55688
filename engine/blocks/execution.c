#include "blocks/execution.h"

#include "os/file.h"
#include "os/path.h"

void execution_add_input(const Execution *execution, Result *result, const char *path) {
    g_autofree char *full = path_from(execution->notebook_folder, path);
    g_autofree char *real = path_real(full);
    /* What lies in the work folder was made by the blocks above, which the fingerprint covers. */
    if (!real || path_is_within(real, execution->work_folder))
        return;
    /* As it was named, so that pointing a link elsewhere is a change too. */
    char *name = g_path_is_absolute(path) ? path_relative(execution->notebook_folder, path) : g_strdup(path);
    g_hash_table_insert(result->inputs, name, tree_hash(real) ?: g_strdup(""));
}

void execution_begin_work(const Execution *execution) {
    if (execution->begin_work)
        execution->begin_work(execution->begin_work_data);
}
