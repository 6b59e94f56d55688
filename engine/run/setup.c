#include "run/setup.h"

#include "blocks/front_matter.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/path.h"

#include <math.h>

/* A path below the notebook keeps its folders, so that commands can name it as the notebook does. */
static char *copy_name(const char *name) {
    g_autofree char *inside = g_canonicalize_filename(name, "/notebook");
    bool below = !g_path_is_absolute(name) && g_str_has_prefix(inside, "/notebook/");
    return below ? path_relative("/notebook", inside) : g_path_get_basename(inside);
}

bool setup_files(const Plan *plan, const char *work_folder, GError **error) {
    g_auto(GStrv) names = option_words(plan->front, "files");
    for (char **name = names; *name; name++) {
        g_autofree char *from = plan_path(plan, *name);
        g_autofree char *real = path_real(from);
        g_autofree char *relative = copy_name(*name);
        g_autofree char *to = g_build_filename(work_folder, relative, NULL);
        g_autofree char *folder = g_path_get_dirname(to);
        if (real && path_is_within(work_folder, real))
            fail(error, "%s holds the work folder, so it cannot be copied there; use \"workdir: .\" instead",
                 *name);
        else if (folder_create(folder, error) && tree_copy(from, to, error))
            continue;
        return error_locate(error, setting_get(plan->notebook->front_matter, "files")->place);
    }
    return true;
}

char **setup_environment(const Execution *execution, const char *folder, const Value *params) {
    char **environment = g_get_environ();
    g_autofree char *path =
        g_strconcat(g_getenv("PATH") ?: "/usr/bin:/bin", ":", execution->work_folder, NULL);
    /* Output goes to a terminal at which nobody sits. */
    const char *const settings[][2] = {{"PATH", path},       {"NOTEBOOK_DIR", execution->notebook_folder},
                                       {"TERM", "dumb"},     {"PAGER", "cat"},
                                       {"GIT_PAGER", "cat"}, {"PERF_PAGER", "cat"},
                                       {"PWD", folder}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    for (size_t i = 0; i < value_field_count(params); i++) {
        g_autofree char *text = value_for_environment(value_field(params, i)->value);
        environment = g_environ_setenv(environment, value_field(params, i)->name, text, TRUE);
    }
    return environment;
}

Value *setup_machine_facts(void) {
    g_auto(Machine) machine = machine_describe();
    Value *facts = value_record();
    const char *const texts[][2] = {{"processor", machine.processor},
                                    {"architecture", machine.architecture},
                                    {"system", machine.system},
                                    {"kernel", machine.kernel},
                                    {"libc", machine.libc},
                                    {"governor", machine.governor},
                                    {"huge_pages", machine.huge_pages}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1])
            value_set(facts, texts[i][0], value_text(texts[i][1]));
    value_set(facts, "cpus", value_number(machine.cpus, UNIT_NONE));
    value_set(facts, "memory", value_number(machine.memory_bytes, (Unit){.data = 1, .style = STYLE_BINARY}));
    value_set(facts, "load_average", value_number(round(machine.load_average * 100) / 100, UNIT_NONE));
    if (machine.virtual)
        value_set_flag(facts, "virtual");
    return facts;
}
