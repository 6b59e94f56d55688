#include "blocks/c_subject.h"

#include "base/suggest.h"
#include "blocks/solutions.h"
#include "draw/diff.h"

static void source_clear(void *data) {
    SubjectSource *source = data;
    g_free(source->name);
    g_free(source->text);
}

static void add_source(GArray *sources, const char *path, const char *text, bool solutions) {
    SubjectSource source = {path ? g_path_get_basename(path) : NULL,
                            solutions ? g_strdup(text) : source_without_solutions(text)};
    g_array_append_val(sources, source);
}

GArray *c_subject_sources(const Outcome *outcome, const Display *display) {
    GArray *sources = g_array_new(false, false, sizeof(SubjectSource));
    g_array_set_clear_func(sources, source_clear);
    if (block_has_body(outcome->block))
        add_source(sources, NULL, outcome->block->fence->body, display->solutions);
    const Value *details = outcome->result ? outcome->result->details : NULL;
    g_auto(GStrv) files = option_words(outcome->options, "file");
    for (char **file = files; *file; file++) {
        const char *recorded = value_get_text(value_get(details, "sources"), *file);
        g_autofree char *text =
            recorded ? g_strdup(recorded) : plan_read_text(display->evaluation->plan, *file, NULL);
        if (text)
            add_source(sources, *file, text, display->solutions);
    }
    return sources;
}

const Block *c_subject_base(const Outcome *outcome, const Plan *plan, GError **error) {
    const char *name = outcome->block->kind == &kind_c ? value_get_text(outcome->options, "diff") : NULL;
    if (!name)
        return NULL;
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind != &kind_c || !block->name || block == outcome->block)
            continue;
        if (g_str_equal(block->name, name))
            return block;
        suggester_offer(&names, block->name);
    }
    fail_at(error, block_option_place(outcome->block, "diff"), "there is no other c block \"%s\"%s", name,
            suggester_hint(&names));
    return NULL;
}

static const SubjectSource *source_at(const GArray *sources, size_t index) {
    return index < sources->len ? &g_array_index(sources, SubjectSource, index) : NULL;
}

/* OLD or NEW may be NULL. A body goes by the name of its block. */
static void append_diff(GString *diff, const SubjectSource *old, const SubjectSource *new,
                        const char *old_block, const char *new_block) {
    g_autofree char *hunks = diff_unified(old ? old->text : "", new ? new->text : "");
    const char *old_name = old ? old->name : "/dev/null", *new_name = new ? new->name : "/dev/null";
    if (*hunks)
        g_string_append_printf(diff, "--- %s\n+++ %s\n%s", old_name ? old_name : old_block,
                               new_name ? new_name : new_block, hunks);
}

/* Sources of one name are compared with each other, and the rest in the order in which they are listed. */
char *c_subject_diff(const Outcome *outcome, const Outcome *base, const Display *display) {
    g_autoptr(GArray) old = c_subject_sources(base, display), new = c_subject_sources(outcome, display);
    GString *diff = g_string_new(NULL);
    for (size_t i = 0; i < new->len;) {
        size_t j = 0;
        while (j < old->len && g_strcmp0(source_at(old, j)->name, source_at(new, i)->name) != 0)
            j++;
        if (j == old->len) {
            i++;
            continue;
        }
        append_diff(diff, source_at(old, j), source_at(new, i), base->block->name, outcome->block->name);
        g_array_remove_index(old, j);
        g_array_remove_index(new, i);
    }
    for (size_t i = 0; i < MAX(old->len, new->len); i++)
        append_diff(diff, source_at(old, i), source_at(new, i), base->block->name, outcome->block->name);
    return g_string_free(diff, false);
}
