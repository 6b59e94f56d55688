#include "blocks/profile_target.h"

#include "blocks/kind_service.h"

#include <math.h>

const Option profile_target_options[] = {
    {"of", OPTION_TEXT, .summary = "a service to observe, with all its processes, instead of a command"},
    {"pid", OPTION_VALUE, .summary = "a running process to observe, with its children, instead of a command"},
    {"system", OPTION_TRUTH, .summary = "observes every process on the machine"},
    {"duration", OPTION_QUANTITY, "how long to observe, if there is no command", .unit = {.time = 1},
     .least = 0.001, .most = 86400},
    {0},
};

static bool is_given(const Block *block, const char *name) {
    return setting_get(block->fence->options, name);
}

static bool refuse(const Block *block, const char *name, const char *reason, GError **error) {
    return !is_given(block, name) || fail_at(error, block_option_place(block, name), "%s %s", name, reason);
}

bool profile_target_check(const Outcome *outcome, const Scope *scope, GError **error) {
    const Block *block = outcome->block;
    if (block_has_body(block))
        return refuse(block, "of", "takes the place of a command; give one or the other", error) &&
               refuse(block, "pid", "takes the place of a command; give one or the other", error) &&
               refuse(block, "duration", "is for a profile without a command; a command runs to its end",
                      error);
    bool system = option_is_true(outcome->options, "system");
    const char *service = value_get_text(outcome->options, "of");
    if (service && !service_check_name(scope, service, error))
        return error_locate(error, block_option_place(block, "of"));
    if (service && (system || is_given(block, "pid")))
        return refuse(block, "of", "excludes pid and system; give one of the three", error);
    if (!system && !service && !is_given(block, "pid"))
        return fail(error, "this profile block is empty; give it a command");
    if (!is_given(block, "duration") && !is_given(block, "during"))
        return fail(error, "this profile would never end; give it a duration, or a block to run during");
    return (!system || refuse(block, "pid", "and system exclude each other; give one", error)) &&
           refuse(block, "cpus", "applies to a command, and this profile has none", error) &&
           refuse(block, "use", "applies to a command, and this profile has none", error);
}

/* A number, or text such as a shell block printed. 0 if it is neither. */
static pid_t process_id(const Value *options) {
    const char *text = value_get_text(options, "pid");
    if (!text) {
        double number = value_get_number(options, "pid");
        return number >= 1 && number <= G_MAXINT && number == floor(number) ? (pid_t)number : 0;
    }
    g_autofree char *digits = g_strstrip(g_strdup(text));
    guint64 id = 0;
    g_ascii_string_to_unsigned(digits, 10, 1, G_MAXINT, &id, NULL);
    return (pid_t)id;
}

bool profile_target_find(const Outcome *outcome, const Execution *execution, Target *target, GError **error) {
    if (is_given(outcome->block, "of")) {
        const Service *service = service_find(execution, value_get_text(outcome->options, "of"), error);
        if (service)
            *target = (Target){TARGET_RUNNING, service_launcher(service), .only_descendants = true};
        return service != NULL;
    }
    if (!is_given(outcome->block, "pid")) {
        *target =
            (Target){.kind = option_is_true(outcome->options, "system") ? TARGET_SYSTEM : TARGET_COMMAND};
        return true;
    }
    *target = (Target){TARGET_RUNNING, .pid = process_id(outcome->options)};
    return target->pid ||
           refuse(outcome->block, "pid", "must be one process id, as a number or as text", error);
}

double profile_target_duration_s(const Outcome *outcome) {
    return is_given(outcome->block, "duration") ? value_get_number(outcome->options, "duration") : INFINITY;
}
