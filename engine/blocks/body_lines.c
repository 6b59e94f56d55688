#include "blocks/body_lines.h"

#include <string.h>

static void line_free(void *data) {
    Line *line = data;
    g_free(line->name);
    g_free(line->text);
    g_free(line->comment);
    g_clear_pointer(&line->expression, expression_free);
    value_unref(line->value);
    g_free(line);
}

/* Where the expression at START ends: at a comment or a newline outside all brackets and quotes. */
static const char *expression_end(const char *start) {
    int depth = 0;
    char quote = '\0';
    const char *at = start;
    for (; *at && (depth > 0 || (*at != '\n' && (quote || *at != '#'))); at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote)
            quote = *at == quote || *at == '\n' ? '\0' : quote;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (*at == '#')
            at += strcspn(at, "\n") - 1;
        else
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return at;
}

/* The length of `name =` at START, or 0. */
static size_t read_name(Line *line, const char *start) {
    size_t length = g_ascii_isdigit(*start) ? 0 : strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    const char *sign = start + length + strspn(start + length, " \t");
    if (!length || sign[0] != '=' || sign[1] == '=')
        return 0;
    line->name = g_strndup(start, length);
    return sign + 1 + strspn(sign + 1, " \t") - start;
}

static void evaluate(Line *line, Place expression_place, Outcome *outcome, Scope *scope) {
    g_autoptr(GError) error = NULL;
    bool free_name = !line->name || name_is_free(scope, line->name, &error);
    if (free_name && (line->expression = expression_parse(line->text, expression_place, &error)))
        line->value = expression_evaluate(line->expression, scope, &error);
    if (!line->value) {
        g_clear_pointer(&line->expression, expression_free);
        line->value = value_unavailable(outcome->state == OUTCOME_PENDING ? CAUSE_PENDING : CAUSE_UNMEASURED,
                                        "%s", error->message);
    }
    mistakes_take(outcome->mistakes, line->place, &error);
    if (line->name && free_name)
        scope_set(scope, line->name, value_ref(line->value));
}

void lines_evaluate(Outcome *outcome, Scope *scope, bool naming) {
    outcome->lines = g_ptr_array_new_with_free_func(line_free);
    Place place = outcome->block->fence->body_place;
    for (const char *at = outcome->block->fence->body, *end; *at; at = end + (*end != '\0')) {
        const char *start = at + strspn(at, " \t");
        const char *comment = expression_end(start);
        end = strchrnul(comment, '\n');
        if (comment > start) {
            Line *line = g_new0(Line, 1);
            line->place = place_advance(place, at, start - at);
            start += naming ? read_name(line, start) : 0;
            line->text = g_strchomp(g_strndup(start, comment - start));
            line->comment = *comment == '#' ? g_strstrip(g_strndup(comment + 1, end - comment - 1)) : NULL;
            evaluate(line, place_advance(place, at, start - at), outcome, scope);
            g_ptr_array_add(outcome->lines, line);
        }
        place.line = place_advance(place, at, end - at).line + 1;
    }
}
