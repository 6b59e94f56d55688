#include "profile/target.h"

GArray *target_processes(Target target) {
    if (target.kind == TARGET_SYSTEM)
        return all_processes();
    if (target.kind == TARGET_COMMAND)
        return g_array_new(false, false, sizeof(pid_t));
    GArray *pids = descendants_of(target.pid);
    return target.only_descendants ? pids : g_array_prepend_val(pids, target.pid);
}
