/* What a submission must not give away, besides solutions. */
#include "course/submission_pack.h"
#include "model/table.h"

#include <string.h>

static Place place_in(const PackedFile *file, const char *at) {
    const char *text = g_bytes_get_data(file->bytes, NULL);
    return place_advance((Place){g_intern_string(file->path), 1, 1}, text, at - text);
}

/* The first byte of FILE that MASK would change, or NULL. A binary file is searched between its NULs. */
static const char *first_masked(const PackedFile *file, const Mask *mask) {
    size_t size;
    const char *bytes = g_bytes_get_data(file->bytes, &size);
    for (size_t offset = 0; offset < size; offset += strlen(bytes + offset) + 1) {
        const char *text = bytes + offset;
        g_autofree char *masked = *text ? mask_apply(mask, text) : NULL;
        if (!masked || g_str_equal(masked, text))
            continue;
        for (const char *same = masked; *text && *text == *same; same++)
            text++;
        return text;
    }
    return NULL;
}

/* Only a run learns the value of a secret that a block sets, so the assignment itself is looked for. */
static const char *first_assignment(const PackedFile *file, const char *secret) {
    g_autofree char *name = g_regex_escape_string(secret, -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s=[\"']?[^\\s\"'$`]", name);
    g_autoptr(GRegex) assignment = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    const char *text = g_bytes_get_data(file->bytes, NULL) ?: "";
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    return assignment && g_regex_match(assignment, text, 0, &match) &&
                   g_match_info_fetch_pos(match, 0, &start, NULL)
               ? text + start
               : NULL;
}

static Mask *mask_of(const Plan *plan, char **secrets) {
    Mask *mask = mask_new();
    const Setting *params = setting_get(plan->notebook->front_matter, "params");
    for (char **name = secrets; *name; name++) {
        const Setting *param = params ? setting_get(params, *name) : NULL;
        mask_add(mask, *name, g_getenv(*name) ?: "");
        mask_add(mask, *name, param && param->text ? param->text : "");
    }
    return mask;
}

/* Masking a file instead would make its results stale. */
void submission_find_private(const Submission *submission, const Plan *plan, Mistakes *refusals) {
    g_auto(GStrv) secrets = option_words(plan->front, "secrets");
    g_autoptr(Mask) mask = mask_of(plan, secrets);
    for (size_t i = 0; i < submission->files->len; i++) {
        const PackedFile *file = submission->files->pdata[i];
        const char *found = file->bytes ? first_masked(file, mask) : NULL;
        for (char **name = secrets; file->bytes && !found && *name; name++)
            found = first_assignment(file, *name);
        if (found)
            mistakes_add(
                refusals, place_in(file, found),
                "this is a secret or your home path, which no submission holds; use a relative path, "
                "or take the secret from the environment");
    }
}

static bool stdout_is_cited(const Submission *submission, const Block *block) {
    g_autofree char *pattern =
        block->value_name ? g_strdup_printf("\\b%s(\\.\\w+)?\\.stdout\\b", block->value_name) : NULL;
    for (size_t i = 0; pattern && i < submission->files->len; i++) {
        const PackedFile *file = submission->files->pdata[i];
        if (file->bytes &&
            g_regex_match_simple(pattern, g_bytes_get_data(file->bytes, NULL) ?: "", G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

static void withhold_stdout(Value *record) {
    if (value_get(record, "stdout"))
        value_set(record, "stdout", value_unavailable(CAUSE_UNMEASURED, "hidden output is not submitted"));
}

static Value *without_stdout(const Value *value) {
    bool in_column = value->type == VALUE_TABLE && table_find(value->table, "stdout", NULL);
    if (!in_column && value->type != VALUE_RECORD && !value_get_text(value, "stdout"))
        return value_ref(value);
    Value *copy = value->type == VALUE_TABLE ? value_table(table_new()) : value_record();
    for (size_t i = 0; value->type == VALUE_TABLE && i < table_rows(value->table); i++) {
        g_autoptr(Value) row = table_row(value->table, i);
        withhold_stdout(row);
        table_add_row(copy->table, row);
    }
    value_set_all(copy, value);
    withhold_stdout(copy);
    return copy;
}

Result *submission_public_result(const Submission *submission, const Outcome *outcome) {
    const Result *whole = outcome->result;
    bool included = option_is_true(outcome->options, "include");
    bool shows_output = included && option_is_true(outcome->options, "output");
    Result *result = result_new(whole->kind, whole->name, whole->fingerprint);
    result->state = whole->state;
    result->line = whole->line;
    result->started_s = whole->started_s;
    result->duration_s = whole->duration_s;
    result->message = g_strdup(included || !whole->message ? whole->message : "did not succeed");
    result->output = shows_output ? g_strdup(whole->output) : NULL;
    if (whole->value)
        result->value = shows_output || stdout_is_cited(submission, outcome->block)
                            ? value_ref(whole->value)
                            : without_stdout(whole->value);
    /* With `from_beside`, data that stays behind would count as new on its author's machine. */
    for (size_t i = 0; i < value_field_count(whole->details); i++) {
        const Field *detail = value_field(whole->details, i);
        bool quotes_output = g_str_equal(detail->name, "first_unreadable");
        /* Warnings rest on counts and flags. */
        bool is_bare = detail->value->type == VALUE_QUANTITY || detail->value->type == VALUE_TRUTH;
        if (!g_str_equal(detail->name, "from_beside") && (included || is_bare) &&
            (shows_output || !quotes_output))
            value_set(result->details, detail->name, value_ref(detail->value));
    }
    return result;
}
