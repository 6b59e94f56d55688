/* {stop}: ends a service before the end of the notebook. */
#include "blocks/display.h"
#include "blocks/kind_service.h"

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    if (!outcome->block->name || block_has_body(outcome->block))
        return fail(error, "a stop block has the name of a service and no body, as in {stop web}");
    return service_check_name(scope, outcome->block->name, error);
}

static bool execute(const Outcome *outcome, Execution *execution, G_GNUC_UNUSED Result *result,
                    G_GNUC_UNUSED GError **error) {
    service_conclude(execution, outcome->block->name);
    return true;
}

static bool present(const Outcome *outcome, Display *display, G_GNUC_UNUSED GError **error) {
    g_autofree char *note = g_strdup_printf("The service %s is stopped here.", outcome->block->name ?: "");
    if (outcome->state == OUTCOME_DONE)
        display_add(display, EXHIBIT_NOTE, NULL, note);
    return true;
}

const Kind kind_stop = {.name = "stop",
                        .summary = "ends the service that it names",
                        .role = ROLE_EXECUTES,
                        .names_another = true,
                        .compute = compute,
                        .execute = execute,
                        .present = present};
