#include "cli/reference.h"

#include "blocks/front_matter.h"

char *reference_describe_option(const Option *option) {
    GString *out = g_string_new(option->summary);
    g_autofree char *choices = option->choices ? g_strjoinv(", ", (char **)option->choices) : NULL;
    if (choices)
        g_string_append_printf(out, " [%s]", choices);
    if (option->fallback)
        g_string_append_printf(out, " (default: %s)", option->fallback);
    if (option->required)
        g_string_append(out, " (required)");
    return g_string_free(out, FALSE);
}

char *reference_signature(const Function *function) {
    GString *out = g_string_new(function->name);
    g_string_append_c(out, '(');
    for (const Parameter *parameter = function->parameters; parameter->name; parameter++)
        g_string_append_printf(out, parameter->optional ? "%s[%s]" : "%s%s",
                               parameter == function->parameters ? "" : ", ", parameter->name);
    g_string_append(out, function->variadic ? ", ...)" : ")");
    return g_string_free(out, FALSE);
}

const Option *reference_front_matter_option(size_t index) {
    static const Option maps[] = {
        {"params", .summary = "named values, which -P overrides"},
        {"execute", .summary = "defaults for the options that all blocks have"},
    };
    for (const Option *option = front_matter_options; option->name; option++)
        if (index-- == 0)
            return option;
    return index < G_N_ELEMENTS(maps) ? &maps[index] : NULL;
}
