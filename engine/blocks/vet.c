#include "blocks/vet.h"

#include "base/suggest.h"
#include "blocks/c_subject.h"
#include "blocks/data_history.h"
#include "blocks/evaluation.h"
#include "blocks/prose_image.h"
#include "blocks/solutions.h"
#include "calc/expression.h"
#include "os/file.h"
#include "os/path.h"

static void vet_prose(const Prose *prose, const Plan *plan, const Scope *scope, Mistakes *mistakes) {
    for (size_t i = 0; prose && i < prose->parts->len; i++) {
        const Part *part = prose_part(prose, i);
        g_autoptr(GError) error = NULL;
        if (part->type == PART_CALC)
            value_unref(expression_value(part->text, part->place, scope, &error));
        else if (part->type == PART_REFERENCE)
            plan_cited(plan, part->text, &error);
        else if (part->type == PART_IMAGE && !prose_image_is_remote(part->text))
            g_free(prose_image_embed(plan, part->text, part->place, &error));
        mistakes_take(mistakes, part->place, &error);
    }
}

/* Only answers are held to this: a lab's own prose may well speak of a {calc} block. */
static void vet_inline_spelling(const Prose *answer, Mistakes *mistakes) {
    g_autoptr(GRegex) misspelled = g_regex_new("(?<!`|` )\\{calc\\}|(?<!`)`\\{calc ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *text = source_text(answer->source);
    int start;
    if (g_regex_match(misspelled, text, 0, &match) && g_match_info_fetch_pos(match, 0, &start, NULL))
        mistakes_add(
            mistakes, source_place(answer->source, text + start),
            "this is shown as it was typed; to cite a value, write `{calc} EXPRESSION`, with the backticks");
}

void plan_vet(const Plan *plan, const Value *params, Mistakes *mistakes) {
    g_autoptr(Evaluation) evaluation = evaluation_new(plan, params, NULL, NULL);
    vet_prose(plan->notebook->prose, plan, evaluation->scope, mistakes);
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        Mistakes *list = block->kind && block->kind->role == ROLE_ANSWER ? plan->answer_mistakes : mistakes;
        const Outcome *outcome = evaluation_outcome(evaluation, block);
        mistakes_add_all(list, outcome->mistakes);
        g_autoptr(GError) error = NULL;
        c_subject_base(outcome, plan, &error);
        mistakes_take(list, block->fence->place, &error);
        if (plan->allowed_hosts && block->kind && block->kind->admit && outcome->state == OUTCOME_PENDING)
            block->kind->admit(outcome, plan, &error);
        mistakes_take(list, block->fence->place, &error);
        if (block->prose && block->kind && block->kind->role == ROLE_ANSWER)
            vet_inline_spelling(block->prose, list);
        vet_prose(block->prose, plan, outcome->scope, list);
        vet_prose(block->figure_caption, plan, outcome->scope, list);
        vet_prose(block->table_caption, plan, outcome->scope, list);
    }
}

static bool is_there(const Plan *plan, const char *name, bool may_be_glob) {
    g_autofree char *folder = plan_path(plan, ".");
    g_autofree char *path = plan_path(plan, name);
    g_autoptr(GPtrArray) matches = may_be_glob ? path_matches(folder, name) : NULL;
    return matches ? matches->len > 0 : g_file_test(path, G_FILE_TEST_EXISTS);
}

static void add_missing(const char *path, Place place, Mistakes *mistakes) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autoptr(GPtrArray) neighbours = folder_list(folder, NULL);
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; neighbours && i < neighbours->len; i++)
        suggester_offer(&names, neighbours->pdata[i]);
    mistakes_add(mistakes, place, "there is no %s; paths start from the notebook's folder%s", path,
                 names.nearest ? suggester_hint(&names) : "");
}

static void vet_paths(const Plan *plan, const Setting *setting, bool may_be_glob, Mistakes *mistakes) {
    for (size_t i = 0; setting && i < setting->items->len; i++)
        vet_paths(plan, setting_item(setting, i), may_be_glob, mistakes);
    g_autofree char *path = setting && setting->text ? plan_path(plan, setting->text) : NULL;
    if (path && !is_there(plan, setting->text, may_be_glob))
        add_missing(path, setting->place, mistakes);
}

void plan_vet_files(const Plan *plan, Mistakes *mistakes) {
    vet_paths(plan, setting_get(plan->notebook->front_matter, "files"), false, mistakes);
    vet_paths(plan, setting_get(plan->notebook->front_matter, "workdir"), false, mistakes);
    bool files_are_made = setting_get(plan->notebook->front_matter, "files") ||
                          setting_get(plan->notebook->front_matter, "workdir");
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        for (size_t j = 0; block->kind && j < block->fence->options->items->len; j++) {
            const Setting *setting = setting_item(block->fence->options, j);
            const Option *option = kind_find_option(block->kind, setting->key, NULL);
            if (option && option->type == OPTION_FILES &&
                !(option->may_be_made && (files_are_made || data_history_may_be_absent(plan, block))))
                vet_paths(plan, setting, option->is_raw_data, mistakes);
        }
        files_are_made |= block->kind && block->kind->role == ROLE_EXECUTES && block->kind->language;
    }
}

static void vet_sources(const Plan *plan, const Setting *setting, Mistakes *mistakes) {
    for (size_t i = 0; setting && i < setting->items->len; i++)
        vet_sources(plan, setting_item(setting, i), mistakes);
    g_autofree char *path = setting && setting->text ? plan_path(plan, setting->text) : NULL;
    g_autofree char *source = path ? source_read(path, NULL) : NULL;
    if (source)
        source_check_markers(source, (Place){g_intern_string(path), 1, 1}, mistakes);
}

void plan_vet_solutions(const Plan *plan, Mistakes *mistakes) {
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind && !block->prose)
            source_check_markers(block->fence->body, block->fence->body_place, mistakes);
        if (block->kind == &kind_c)
            vet_sources(plan, setting_get(block->fence->options, "file"), mistakes);
    }
}
