#include "blocks/load_target.h"

#include "blocks/kind_service.h"

#include <string.h>

static bool names_service(const char *text) {
    return !strstr(text, "://") && *text != '$';
}

static bool is_literal_url(const char *text) {
    return !names_service(text) && !strchr(text, '$');
}

/* The URL of the service that TEXT starts with, which may be unavailable. Borrowed. */
static const Value *url_of_service(const char *text, const Scope *scope, GError **error) {
    g_autofree char *name = g_strdelimit(g_strndup(text, strcspn(text, "/?")), "-", '_');
    const Value *service = scope_find(scope, name, strpbrk(name, ":.") ? NULL : error);
    const Value *url = service ? value_get(service, "url") : NULL;
    if (service && !url && service->type == VALUE_UNAVAILABLE)
        return service;
    if (url && (url->type == VALUE_TEXT || url->type == VALUE_UNAVAILABLE))
        return url;
    fail(error, "\"%s\" is neither a service above nor a URL that starts with http://", text);
    return NULL;
}

bool load_target_check(const char *text, const Scope *scope, GError **error) {
    if (names_service(text))
        return url_of_service(text, scope, error);
    g_autoptr(HttpTarget) target = is_literal_url(text) ? http_target_parse(text, error) : NULL;
    return target || !is_literal_url(text);
}

const char *load_target_service(const char *text, const Plan *plan) {
    const char *start = text + strspn(text, "${");
    g_autofree char *word = g_strdelimit(g_strndup(start, strcspn(start, "/?}")), "-", '_');
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind != &kind_service)
            continue;
        g_autofree char *spelled = g_strconcat(block->value_name, start == text ? "" : "_url", NULL);
        if (g_str_equal(word, spelled))
            return block->name;
    }
    return NULL;
}

static bool is_allowed(const HttpTarget *target, const Value *options, const Plan *plan, GError **error) {
    return http_target_check(target, value_get(options, "on"), (const char **)plan->allowed_hosts, error);
}

bool load_target_admit(const char *text, const Value *options, const Plan *plan, GError **error) {
    /* A variable in the port or the path leaves the host known. */
    g_autofree char *known = g_strndup(text, strcspn(text, "$"));
    g_autoptr(HttpTarget) target = http_target_parse(known, NULL);
    bool has_whole_host = target && (is_literal_url(text) || strpbrk(known + strlen("http://"), ":/?"));
    return !has_whole_host || is_allowed(target, options, plan, error);
}

typedef struct {
    const char *const *environment;
    GError **error;
    bool failed;
} Expansion;

static gboolean append_variable(const GMatchInfo *match, GString *expanded, void *data) {
    Expansion *expansion = data;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = g_environ_getenv((char **)expansion->environment, name);
    if (value)
        g_string_append(expanded, value);
    else
        expansion->failed = !fail(expansion->error, "$%s is not set; for a dollar sign, write %%24", name);
    return expansion->failed;
}

static char *expand(const char *text, const char *const *environment, GError **error) {
    g_autoptr(GRegex) variable = g_regex_new("\\$(?|([A-Za-z_]\\w*)|\\{(\\w+)\\})", 0, 0, NULL);
    Expansion expansion = {environment, error, false};
    g_autofree char *expanded =
        g_regex_replace_eval(variable, text, -1, 0, 0, append_variable, &expansion, NULL);
    return expansion.failed ? NULL : g_steal_pointer(&expanded);
}

/* TEXT, with a service's URL in place of its name. */
static char *spell_out(const char *text, const Scope *scope, Result *result, GError **error) {
    if (!names_service(text))
        return g_strdup(text);
    const Value *url = url_of_service(text, scope, error);
    if (url && url->type == VALUE_UNAVAILABLE) {
        result->state = RESULT_SKIPPED;
        fail(error, "its service is unavailable: %s", url->unavailable.reason);
    }
    if (!url || url->type != VALUE_TEXT)
        return NULL;
    const char *path = text + strcspn(text, "/?");
    return g_strconcat(url->text, path + (*path == '/' && g_str_has_suffix(url->text, "/")), NULL);
}

HttpTarget *load_target_resolve(const Trial *trial, const Execution *execution, Result *result,
                                GError **error) {
    g_autofree char *spelled = spell_out(trial->line->text, execution->scope, result, error);
    g_autofree char *url =
        spelled ? expand(spelled, placement_command(trial->placement).environment, error) : NULL;
    g_autoptr(HttpTarget) target = url ? http_target_parse(url, error) : NULL;
    if (target && is_allowed(target, trial->point->options, execution->plan, error))
        return g_steal_pointer(&target);
    result->line = trial->line->line;
    return NULL;
}
