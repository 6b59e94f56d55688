#include "blocks/c_assembly.h"

#include "base/suggest.h"
#include "blocks/solutions.h"
#include "os/path.h"
#include "profile/disassembly.h"

static bool is_in_sources(const char *function, const Block *block, const Value *sources) {
    g_autofree char *name = g_regex_escape_string(function, -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*\\(", name);
    bool found = g_regex_match_simple(pattern, block->fence->body, 0, 0);
    for (size_t i = 0; i < value_field_count(sources); i++)
        found |= g_regex_match_simple(pattern, value_field(sources, i)->value->text, 0, 0);
    return found;
}

static char *explain_absence(const char *function, const GArray *routines, bool in_sources) {
    g_auto(Suggester) names = suggester_for(function);
    for (unsigned i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);
        if (g_str_equal(routine->function, function))
            return g_strdup_printf("%s is only called here: its code is in a library or another object",
                                   function);
        if (routine->section && routine->span.end > routine->span.start && *routine->function != '_')
            suggester_offer(&names, routine->function);
    }
    if (in_sources)
        return g_strdup_printf("%s has no machine code of its own, since the compiler inlined or removed it; "
                               "name its caller, or mark it __attribute__((noinline))",
                               function);
    return g_strdup_printf("the program has no function \"%s\"%s", function, suggester_hint(&names));
}

static bool append_routine(GString *listing, const char *path, const Routine *routine, int64_t deadline_ns,
                           GError **error) {
    g_autoptr(GArray) code = disassemble(path, routine->section, routine->span, deadline_ns, error);
    g_string_append_printf(listing, "%s%s:\n", listing->len ? "\n" : "", routine->symbol);
    for (unsigned i = 0; code && i < code->len; i++) {
        const Instruction *instruction = &g_array_index(code, Instruction, i);
        if (*instruction->label)
            g_string_append_printf(listing, "%s:\n", instruction->label);
        g_string_append_printf(listing, "    %s\n", instruction->text);
    }
    return code;
}

/* Empty if FUNCTION has no code. */
static char *listing_of(const char *function, const char *path, const GArray *routines, int64_t deadline_ns,
                        GError **error) {
    g_autoptr(GString) listing = g_string_new(NULL);
    for (unsigned i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);
        if (routine->section && g_str_equal(routine->function, function) &&
            !append_routine(listing, path, routine, deadline_ns, error))
            return NULL;
    }
    return g_strdup(listing->str);
}

void c_assembly_record(const Outcome *outcome, const Execution *execution, Result *result) {
    g_auto(GStrv) functions = option_words(outcome->options, "assembly");
    if (!*functions)
        return;
    g_autofree char *path = path_from(execution->work_folder, outcome->block->name);
    g_autoptr(GError) unlisted = NULL;
    g_autoptr(GArray) routines = routines_list(path, execution->deadline_ns, &unlisted);
    Value *all = value_record();
    for (char **function = functions; *function; function++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *listing =
            routines ? listing_of(*function, path, routines, execution->deadline_ns, &error) : NULL;
        Value *entry = value_record();
        if (error || unlisted) {
            value_set(entry, "trouble", value_text((error ? error : unlisted)->message));
        } else if (listing && *listing) {
            value_set(entry, "listing", value_text(listing));
        } else if (routines) {
            bool in_sources = is_in_sources(*function, outcome->block, value_get(result->details, "sources"));
            g_autofree char *absence = explain_absence(*function, routines, in_sources);
            value_set(entry, "absence", value_text(absence));
        }
        value_set(all, *function, entry);
    }
    value_set(result->details, "assembly", all);
    if (outcome_rests_on_solution(outcome, execution->evaluation))
        value_set_flag(result->details, "has_solution");
}

bool c_assembly_present(const Outcome *outcome, Display *display, GError **error) {
    const Value *details = outcome->result ? outcome->result->details : NULL;
    const Value *all = value_get(details, "assembly");
    if (!all)
        return true;
    /* An optimizer mixes lines and functions, so no part of such a program is safe to show. */
    if (!display->solutions && value_get_flag(details, "has_solution"))
        return display_add(display, EXHIBIT_NOTE, NULL, WITHHELD_MACHINE_CODE);
    bool found = true;
    for (size_t i = 0; i < value_field_count(all); i++) {
        const Field *entry = value_field(all, i);
        const char *listing = value_get_text(entry->value, "listing");
        const char *trouble = value_get_text(entry->value, "trouble");
        const char *absence = value_get_text(entry->value, "absence");
        g_autofree char *title = g_strdup_printf("machine code of %s", entry->name);
        g_autofree char *warning = trouble ? g_strdup_printf("The %s is missing: %s.", title, trouble) : NULL;
        if (listing)
            display_add(display, EXHIBIT_LISTING, title, listing)->language = "asm";
        else if (warning)
            display_add(display, EXHIBIT_WARNING, NULL, warning);
        else if (absence)
            found = fail_at(error, block_option_place(outcome->block, "assembly"), "%s", absence);
    }
    return found;
}
