#include "model/record.h"

#include "base/text.h"
#include "model/value_json.h"

enum { FORMAT_VERSION = 1 };

static const char *const state_names[] = {"done", "failed", "skipped", "not run"};

Result *result_new(const char *kind, const char *name, const char *fingerprint) {
    Result result = {g_strdup(kind), g_strdup(name), g_strdup(fingerprint), .details = value_record(),
                     .inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return g_rc_box_dup(sizeof result, &result);
}

Result *result_ref(const Result *result) {
    return g_rc_box_acquire((Result *)result);
}

static void result_clear(void *data) {
    Result *result = data;
    g_free(result->kind);
    g_free(result->name);
    g_free(result->fingerprint);
    g_free(result->message);
    g_free(result->output);
    value_unref(result->value);
    value_unref(result->details);
    g_hash_table_unref(result->inputs);
}

void result_unref(Result *result) {
    g_rc_box_release_full(result, result_clear);
}

Record *record_new(void) {
    Record *record = g_new0(Record, 1);
    record->results = g_ptr_array_new_with_free_func((GDestroyNotify)result_unref);
    return record;
}

void record_free(Record *record) {
    g_free(record->program_version);
    value_unref(record->machine);
    value_unref(record->overrides);
    g_ptr_array_unref(record->results);
    g_free(record->commit);
    value_unref(record->derived);
    g_free(record);
}

static json_t *optional_text(const char *text, Archive *archive, const Mask *mask) {
    g_autoptr(Value) value = text ? value_text(text) : NULL;
    return value ? value_to_json(value, archive, mask) : NULL;
}

static json_t *result_to_json(const Result *result, Archive *archive, const Mask *mask) {
    json_t *inputs = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, result->inputs);
    for (void *path, *hash; g_hash_table_iter_next(&each, &path, &hash);) {
        g_autofree char *name = text_clean(path, -1);
        json_object_set_new(inputs, name, json_string(hash));
    }
    return json_pack("{ss ss* ss ss so* si sf sf so* so* so so}", "kind", result->kind, "name", result->name,
                     "fingerprint", result->fingerprint, "state", state_names[result->state], "message",
                     optional_text(result->message, archive, mask), "line", result->line, "started",
                     result->started_s, "duration", result->duration_s, "output",
                     optional_text(result->output, archive, mask), "value",
                     result->value ? value_to_json(result->value, archive, mask) : NULL, "details",
                     value_to_json(result->details, archive, mask), "inputs", inputs);
}

Archive *record_to_archive(const Record *record, const Mask *mask) {
    Archive *archive = archive_new();
    json_t *results = json_array();
    for (size_t i = 0; i < record->results->len; i++)
        json_array_append_new(results, result_to_json(record->results->pdata[i], archive, mask));
    g_autoptr(json_t) json =
        json_pack("{si ss sf sf so so so}", "version", FORMAT_VERSION, "program", record->program_version,
                  "started", record->started_s, "duration", record->duration_s, "machine",
                  value_to_json(record->machine, archive, mask), "overrides",
                  value_to_json(record->overrides, archive, mask), "results", results);
    if (record->commit) {
        json_object_set_new(json, "commit", json_string(record->commit));
        json_object_set_new(json, "dirty", json_boolean(record->dirty));
    }
    archive_add(archive, RECORD_FILE, json_dumps(json, JSON_COMPACT));
    g_autoptr(json_t) derived = record->derived ? value_to_json(record->derived, archive, mask) : NULL;
    if (derived)
        archive_add(archive, RECORD_DERIVED_FILE, json_dumps(derived, JSON_COMPACT));
    return archive;
}

static bool read_optional_text(const json_t *json, Archive *archive, char **text, GError **error) {
    g_autoptr(Value) value = json ? value_from_json(json, archive, error) : NULL;
    if (value && value->type == VALUE_TEXT)
        *text = g_strdup(value->text);
    return !json || value;
}

static bool read_state(Result *result, const char *name, GError **error) {
    for (result->state = 0; result->state < G_N_ELEMENTS(state_names); result->state++)
        if (g_str_equal(name, state_names[result->state]))
            return true;
    return fail(error, "a result has no known state");
}

static Result *result_from_json(json_t *json, Archive *archive, GError **error) {
    const char *kind, *name = NULL, *fingerprint, *state;
    json_t *message = NULL, *output = NULL, *value = NULL, *details, *inputs;
    Result numbers;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, 0, "{ss s?s ss ss s?o si sF sF s?o s?o so so}", "kind", &kind, "name",
                       &name, "fingerprint", &fingerprint, "state", &state, "message", &message, "line",
                       &numbers.line, "started", &numbers.started_s, "duration", &numbers.duration_s,
                       "output", &output, "value", &value, "details", &details, "inputs", &inputs) != 0) {
        fail(error, "%s", problem.text);
        return NULL;
    }
    g_autoptr(Result) result = result_new(kind, name, fingerprint);
    result->line = CLAMP(numbers.line, 0, 1 << 24);
    result->started_s = numbers.started_s;
    result->duration_s = numbers.duration_s;
    const char *path;
    json_t *hash;
    json_object_foreach(inputs, path, hash) {
        g_hash_table_insert(result->inputs, g_strdup(path), g_strdup(json_string_value(hash) ?: ""));
    }
    value_unref(result->details);
    bool whole = (result->details = value_from_json(details, archive, error)) &&
                 (!value || (result->value = value_from_json(value, archive, error))) &&
                 read_state(result, state, error) &&
                 read_optional_text(message, archive, &result->message, error) &&
                 read_optional_text(output, archive, &result->output, error);
    return whole ? g_steal_pointer(&result) : NULL;
}

Record *record_from_archive(Archive *archive, GError **error) {
    const char *text = archive_text(archive, RECORD_FILE, error);
    if (!text)
        return NULL;
    json_error_t problem;
    g_autoptr(json_t) json = json_loads(text, 0, &problem);
    if (json_integer_value(json_object_get(json, "version")) > FORMAT_VERSION) {
        fail(error, "a newer perfnote wrote it; upgrade to read it");
        return NULL;
    }
    g_autoptr(Record) record = record_new();
    const char *program;
    json_t *machine, *overrides, *results;
    if (!json || json_unpack_ex(json, &problem, 0, "{ss sF sF so so so}", "program", &program, "started",
                                &record->started_s, "duration", &record->duration_s, "machine", &machine,
                                "overrides", &overrides, "results", &results) != 0) {
        fail(error, "%s", problem.text);
        return NULL;
    }
    record->program_version = g_strdup(program);
    record->commit = g_strdup(json_string_value(json_object_get(json, "commit")));
    record->dirty = json_is_true(json_object_get(json, "dirty"));
    if (!(record->machine = value_from_json(machine, archive, error)) ||
        !(record->overrides = value_from_json(overrides, archive, error)))
        return NULL;
    for (size_t i = 0; i < json_array_size(results); i++) {
        Result *result = result_from_json(json_array_get(results, i), archive, error);
        if (!result)
            return NULL;
        g_ptr_array_add(record->results, result);
    }
    return g_steal_pointer(&record);
}

static bool read_derived(Record *record, Archive *archive, GError **error) {
    const char *text = archive_text(archive, RECORD_DERIVED_FILE, NULL);
    g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
    record->derived = text ? value_from_json(json, archive, error) : value_record();
    return record->derived != NULL;
}

static Record *read_folder(const char *folder, bool whole, GError **error) {
    g_autoptr(Archive) archive = archive_read(folder, error);
    g_autoptr(Record) record = archive ? record_from_archive(archive, error) : NULL;
    if (record && (!whole || read_derived(record, archive, error)))
        return g_steal_pointer(&record);
    g_prefix_error(error, "cannot read the record %s: ", folder);
    return NULL;
}

Record *record_read(const char *folder, GError **error) {
    return read_folder(folder, false, error);
}

Record *record_read_whole(const char *folder, GError **error) {
    return read_folder(folder, true, error);
}

Value *record_commit(const Record *record) {
    if (!record->commit)
        return value_unavailable(CAUSE_UNMEASURED, "git named no commit for the run");
    g_autofree char *text = g_strdup_printf("%.7s%s", record->commit, record->dirty ? "-dirty" : "");
    return value_text(text);
}
