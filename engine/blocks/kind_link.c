/* {link}: two private hosts and a network between them, which last until the run ends. */
#include "blocks/display.h"
#include "blocks/execution.h"
#include "blocks/link_options.h"
#include "model/format.h"
#include "net/link.h"

static const Option options[] = {
    {"seed", OPTION_COUNT, "chooses which packets are lost", "1", .most = 1e9},
    {0},
};

static Value *link_value(const Value *given, Value *usual_queue) {
    Value *value = value_record();
    value_set(value, "client", value_text(LINK_CLIENT_ADDRESS));
    value_set(value, "server", value_text(LINK_SERVER_ADDRESS));
    value_set(value, "delay", value_number(0, UNIT_SECONDS));
    value_set(value, "loss", value_number(0, UNIT_PERCENT));
    if (value_get(given, "rate"))
        value_set(value, "queue", value_ref(usual_queue));
    for (const Option *option = link_shape_options; option->name; option++)
        if (value_get(given, option->name))
            value_set(value, option->name, value_ref(value_get(given, option->name)));
    return value;
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    g_autoptr(Value) queue = value_pending(UNIT_BYTES);
    outcome->value = link_value(outcome->options, queue);
    if (!outcome->block->name)
        return fail(error, "a link needs a name, so that blocks can be on it, as in {link wan delay=20ms}");
    return link_options_check(outcome->options, error);
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    LinkShape shape = link_options_shape(outcome->options);
    g_autoptr(Link) link = link_new(link_options_are_bare(outcome->options),
                                    (uint32_t)value_get_number(outcome->options, "seed"), error);
    if (!link || !link_shape(link, &shape, error)) {
        result->state = RESULT_SKIPPED;
        return false;
    }
    holdings_add(execution->holdings, outcome->block, g_steal_pointer(&link), (GDestroyNotify)link_free);
    g_autoptr(Value) queue = value_number(shape.queue_bytes, (Unit){.data = 1, .style = STYLE_BINARY});
    result->value = link_value(outcome->options, queue);
    return true;
}

static void describe(GString *text, const Value *link, const char *name, const char *format) {
    g_autofree char *shown = value_get(link, name) ? format_value(value_get(link, name)) : NULL;
    if (shown)
        g_string_append_printf(text, format, shown);
}

static const char *loss_wording(const char *direction) {
    if (g_strcmp0(direction, "both") == 0)
        return ", losing %s of the packets each way";
    return g_strcmp0(direction, "to_client") == 0 ? ", losing %s of the packets to the client"
                                                  : ", losing %s of the packets to the server";
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    const Value *link = outcome_value(outcome, VALUE_RECORD);
    if (!link)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The link %s joins a client and a server", outcome->block->name ?: "");
    if (link_options_are_bare(outcome->options))
        g_string_append(text, " by a bare veth pair");
    else
        describe(text, link, "delay", " with a round trip of %s");
    describe(text, link, "rate", ", at %s");
    describe(text, link, "queue", " with a queue of %s");
    if (value_get_number(link, "loss") > 0)
        describe(text, link, "loss", loss_wording(value_get_text(link, "direction")));
    describe(text, link, "congestion", ". TCP uses %s");
    describe(text, link, "buffers", ", and buffers of up to %s.");
    display_add(display, EXHIBIT_NOTE, NULL, text->str);
    return true;
}

const Kind kind_link = {.name = "link",
                        .summary = "makes two private hosts, with delay, loss and a rate between them",
                        .role = ROLE_EXECUTES,
                        .body_is_options = true,
                        .options = {link_shape_options, options},
                        .compute = compute,
                        .execute = execute,
                        .present = present};
