/* Decides what each block shows. All is numbered before any prose is written, since prose may cite a figure
 * that is further down. */
#include "blocks/solutions.h"
#include "model/format.h"
#include "report/page.h"

#include <string.h>

bool exhibit_is_figure(const Exhibit *exhibit) {
    return exhibit->type > EXHIBIT_TABLE;
}

/* What may rest on a swept variable is shown as written. */
static char *shown_option(const Setting *setting, const Value *value, bool swept) {
    if (setting->text && (swept || value->type != VALUE_QUANTITY))
        return g_strdup(setting->text);
    if (setting->type != SETTING_MAP)
        return format_value(value);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < setting->items->len; i++) {
        const Setting *item = setting_item(setting, i);
        const Value *field = value_get(value, item->key);
        g_autofree char *shown = item->text || !field ? g_strdup(item->text ?: "") : format_value(field);
        g_string_append_printf(text, "%s%s: %s", i ? ", " : "", item->key, shown);
    }
    return g_string_free(text, FALSE);
}

/* The options that bear on what was measured: "runs=20 cpus=0". */
static char *measuring_options(const Outcome *outcome) {
    GString *text = g_string_new(NULL);
    const Setting *given = outcome->block->fence->options;
    for (size_t i = 0; i < given->items->len; i++) {
        const Setting *setting = setting_item(given, i);
        const Value *value = value_get(outcome->options, setting->key);
        if (!value || kind_find_option(outcome->block->kind, setting->key, NULL)->showing)
            continue;
        g_autofree char *shown = shown_option(setting, value, setting_get(given, "sweep") != NULL);
        g_string_append_printf(text, "%s%s=%s", text->len ? "  " : "", setting->key, shown);
    }
    return g_string_free(text, FALSE);
}

static void present(Sheet *sheet) {
    const Outcome *outcome = sheet->outcome;
    const Block *block = outcome->block;
    if (block->kind->language && block_has_body(block)) {
        g_autofree char *options = measuring_options(outcome);
        g_autofree char *code = sheet->display.solutions ? g_strdup(block->fence->body)
                                                         : source_without_solutions(block->fence->body);
        display_add(&sheet->display, EXHIBIT_CODE, options, code)->language = block->kind->language;
    }
    /* After a mistake an option may be missing, but lines stand alone. */
    if (!block->kind->present || (mistakes_count(outcome->mistakes) && !outcome->lines))
        return;
    g_autoptr(GError) error = NULL;
    block->kind->present(outcome, &sheet->display, &error);
    mistakes_take(sheet->faults, block->fence->place, &error);
}

typedef struct {
    unsigned figures, tables, questions;
} Counts;

/* A measurement that is not shown may still be cited, so the doubts about it stay. */
static bool is_wanted(const Sheet *sheet, const Exhibit *exhibit) {
    if (exhibit->type == EXHIBIT_CODE)
        return option_is_true(sheet->outcome->options, "echo");
    return exhibit->type == EXHIBIT_WARNING || !sheet->display.hides_output;
}

static void choose(Sheet *sheet, Counts *counts) {
    const Counts before = *counts;
    for (size_t i = 0; i < sheet->display.exhibits->len; i++) {
        Shown shown = {.exhibit = sheet->display.exhibits->pdata[i]};
        if (!is_wanted(sheet, shown.exhibit))
            continue;
        if (exhibit_is_figure(shown.exhibit)) {
            shown.number = ++counts->figures;
            shown.leads = shown.number == before.figures + 1;
        } else if (shown.exhibit->type == EXHIBIT_TABLE) {
            shown.number = ++counts->tables;
            shown.leads = shown.number == before.tables + 1;
        }
        g_array_append_val(sheet->shown, shown);
    }
}

/* The value of a block with include=false may be cited too. What cannot be drawn of it is no fault. */
static void gather_warnings(Sheet *sheet) {
    const Outcome *outcome = sheet->outcome;
    const Block *block = outcome->block;
    sheet->display.hides_output = true;
    if (block->value_name && block->kind->present && outcome->state == OUTCOME_DONE &&
        block_is_in_edition(block, sheet->display.solutions))
        block->kind->present(outcome, &sheet->display, NULL);
    for (size_t i = 0; i < sheet->display.exhibits->len; i++) {
        Shown shown = {.exhibit = sheet->display.exhibits->pdata[i]};
        if (shown.exhibit->type == EXHIBIT_WARNING)
            g_array_append_val(sheet->shown, shown);
    }
}

static void shown_clear(void *data) {
    Shown *shown = data;
    if (shown->svg)
        g_string_free(shown->svg, TRUE);
}

void sheets_gather(Page *page) {
    const ReportRequest *request = page->request;
    Counts counts = {0};
    page->sheets = g_new(Sheet, page->plan->blocks->len);
    for (size_t i = 0; i < page->plan->blocks->len; i++) {
        const Block *block = plan_block(page->plan, i);
        Sheet *sheet = &page->sheets[i];
        *sheet = (Sheet){evaluation_outcome(request->evaluation, block),
                         .display = display_new(request->evaluation, request->solutions),
                         .shown = g_array_new(FALSE, FALSE, sizeof(Shown)), .faults = mistakes_new()};
        g_array_set_clear_func(sheet->shown, shown_clear);
        sheet->hidden = !block_is_in_edition(block, request->solutions) ||
                        !option_is_true(sheet->outcome->options, "include");
        if (sheet->hidden) {
            gather_warnings(sheet);
            continue;
        }
        if (block->kind->role == ROLE_QUESTION)
            sheet->question = ++counts.questions;
        sheet->display.hides_output = !option_is_true(sheet->outcome->options, "output");
        present(sheet);
        choose(sheet, &counts);
    }
}

void sheets_free(Page *page) {
    for (size_t i = 0; i < page->plan->blocks->len; i++) {
        display_clear(&page->sheets[i].display);
        g_array_unref(page->sheets[i].shown);
        mistakes_free(page->sheets[i].faults);
    }
    g_free(page->sheets);
}

const Shown *sheets_cited(const Page *page, const char *citation, const Sheet **sheet) {
    const Block *block = page->sheets ? plan_cited(page->plan, citation, NULL) : NULL;
    *sheet = block ? &page->sheets[block->index] : NULL;
    for (size_t i = 0; block && i < (*sheet)->shown->len; i++) {
        const Shown *shown = &g_array_index((*sheet)->shown, Shown, i);
        if (shown->leads && exhibit_is_figure(shown->exhibit) == g_str_has_prefix(citation, "fig-"))
            return shown;
    }
    return NULL;
}

char *shown_id(const Shown *shown) {
    return g_strdup_printf("%s-%u", exhibit_is_figure(shown->exhibit) ? "fig" : "tbl", shown->number);
}
