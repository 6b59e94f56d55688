#include "blocks/placement.h"

#include "blocks/evaluation.h"
#include "blocks/front_matter.h"
#include "blocks/link_options.h"
#include "blocks/link_site.h"
#include "model/table.h"
#include "os/command_line.h"
#include "os/machine.h"

#include <math.h>

const Option placement_options[] = {
    {"cpus", OPTION_VALUE, .summary = "how many processors it may use, or which ones, as in [0, 2]"},
    {"on", OPTION_TEXT, .summary = "a host of a link above, as in wan.client or wan.server"},
    {0},
};

const Option placement_run_options[] = {
    {"link", OPTION_GROUP, "options of that link to change for each run, as in {loss: 1%}",
     .members = link_shape_options},
    {"during", OPTION_TEXT, .summary = "a block next to it; it runs while that one does"},
    {0},
};

struct Placement {
    char *folder;
    char **environment;
    bool pinned;
    cpu_set_t cpus;
    LinkSite *site; /* or NULL */
};

static bool is_whole_from(const Value *value, double least) {
    if (value->type != VALUE_QUANTITY)
        return value->type == VALUE_UNAVAILABLE;
    double number = value->quantity.number;
    return unit_is_plain(value->quantity.unit) && number == round(number) && number >= least;
}

static bool names_processors(const Value *cpus) {
    if (cpus->type != VALUE_LIST)
        return is_whole_from(cpus, 1);
    bool valid = cpus->list->length > 0;
    for (size_t i = 0; valid && i < cpus->list->length; i++) {
        g_autoptr(Value) item = column_get(cpus->list, i);
        valid = is_whole_from(item, 0);
    }
    return valid;
}

void placement_check(Outcome *outcome) {
    for (size_t i = 0; i < outcome->points->len; i++) {
        const Value *cpus = value_get(point_at(outcome->points, i)->options, "cpus");
        if (cpus && !names_processors(cpus))
            mistakes_add(outcome->mistakes, block_option_place(outcome->block, "cpus"),
                         "cpus is how many processors, from 1; or a list of their numbers, as in [0, 2]");
    }
}

/* A count beyond the machine gives all that there are, so that a sweep can go past the number of cores. */
static bool choose_processors(const Value *wanted, cpu_set_t *chosen, GError **error) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return fail_errno(error, "cannot tell which processors there are");
    if (wanted->type == VALUE_UNAVAILABLE)
        return fail(error, "its cpus is unavailable: %s", wanted->unavailable.reason);
    for (size_t cpu = 0; wanted->type == VALUE_QUANTITY && cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && CPU_COUNT(chosen) < wanted->quantity.number)
            CPU_SET(cpu, chosen);
    for (size_t i = 0; wanted->type == VALUE_LIST && i < wanted->list->length; i++) {
        double cpu = column_number(wanted->list, i);
        if (!(cpu < CPU_SETSIZE) || !CPU_ISSET((size_t)cpu, &allowed))
            return fail(error, "processor %g is not among the %d that can be used here; give cpus a count",
                        cpu, CPU_COUNT(&allowed));
        CPU_SET((size_t)cpu, chosen);
    }
    return true;
}

static bool choose_host(Placement *placement, const Execution *execution, const Point *point,
                        GError **error) {
    placement->environment = g_environ_setenv(placement->environment, "CLIENT", LINK_CLIENT_ADDRESS, TRUE);
    placement->environment = g_environ_setenv(placement->environment, "SERVER", LINK_SERVER_ADDRESS, TRUE);
    placement->site = link_site_new(execution, point->options, error);
    return placement->site != NULL;
}

Placement *placement_new(const Execution *execution, const Point *point, GError **error) {
    Command inherited = shell_command(execution->shell);
    const Value *cpus = value_get(point->options, "cpus");
    g_autoptr(Placement) placement = g_new(Placement, 1);
    *placement =
        (Placement){g_strdup(inherited.folder), g_strdupv((char **)inherited.environment), .pinned = cpus};
    for (size_t i = 0; i < value_field_count(point->variables); i++) {
        const Field *variable = value_field(point->variables, i);
        g_autofree char *text = value_for_environment(variable->value);
        placement->environment = g_environ_setenv(placement->environment, variable->name, text, TRUE);
    }
    if (value_get(point->options, "on") && !choose_host(placement, execution, point, error))
        return NULL;
    return !cpus || choose_processors(cpus, &placement->cpus, error) ? g_steal_pointer(&placement) : NULL;
}

void placement_free(Placement *placement) {
    g_clear_pointer(&placement->site, link_site_free);
    g_free(placement->folder);
    g_strfreev(placement->environment);
    g_free(placement);
}

int placement_processors(const Placement *placement) {
    return placement->pinned ? CPU_COUNT(&placement->cpus) : machine_cpus();
}

const char *placement_address(const Placement *placement) {
    return placement->site ? link_site_address(placement->site) : "127.0.0.1";
}

Command placement_command(const Placement *placement) {
    return (Command){.environment = (const char **)placement->environment,
                     .folder = placement->folder,
                     .cpus = placement->pinned ? &placement->cpus : NULL,
                     .network = placement->site ? link_site_network(placement->site) : NULL};
}

Process *placement_prepare(const Placement *placement, const char *line, Capture *capture, GError **error) {
    Command command = placement_command(placement);
    g_auto(GStrv) argv = command_line_argv(line, command.environment, command.folder);
    command.argv = (const char **)argv;
    command.capture = capture;
    return process_new(&command, error);
}

bool placement_begin_run(Placement *placement, GError **error) {
    return !placement->site || link_site_begin_run(placement->site, error);
}

bool placement_end_run(Placement *placement, bool counts, GError **error) {
    return !placement->site || link_site_end_run(placement->site, counts, error);
}

void placement_store_traffic(const Placement *placement, Value *row, Value *value, Value *details) {
    if (!placement->site)
        return;
    g_autoptr(Value) traffic = link_site_traffic(placement->site);
    if (!traffic) {
        value_set(value, "link",
                  value_unavailable(CAUSE_UNMEASURED, "a bare link counts no packets; give it delay=0ms"));
        return;
    }
    if (!value_get(details, "link"))
        value_set(details, "link", value_table(table_new()));
    value_set_all(row, traffic);
    table_add_row(value_get(details, "link")->table, row);
    value_set(value, "link", value_ref(value_get(details, "link")));
}
