/* examiner STAGE OPERAND SANDBOX...: the helper behind `grade --rerun`. Each stage starts the next.
 *
 *   array LIST    on a node of a cluster: performs this job's task of those in LIST
 *   enter TASK    becomes bubblewrap                  check -    the same, for a trial
 *   inside -      runs the notebook                   trial -    only sets the limits
 */
#include "course/rerun_task.h"
#include "course/slurm.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

static bool perform(const char *stage, const char *operand, const Sandbox *sandbox, GError **error) {
    if (g_str_equal(stage, "array")) {
        g_autofree char *task = slurm_own_task(operand, error);
        return task && sandbox_check(sandbox, error) && task_perform(task, sandbox, error);
    }
    if (g_str_equal(stage, "enter"))
        return sandbox_enter(sandbox, "inside", operand, error);
    if (g_str_equal(stage, "check"))
        return sandbox_enter(sandbox, "trial", operand, error);
    if (!sandbox_confine(sandbox, error) || (g_str_equal(stage, "inside") && !task_execute(error)))
        return false;
    /* A leak checker would trace this process at exit, which it no longer allows. */
    _exit(0);
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8");
    Sandbox sandbox;
    if (argc < 3 || !sandbox_parse(argv + 3, &sandbox)) {
        fputs("examiner: only perfnote starts this program\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    if (perform(argv[1], argv[2], &sandbox, &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
