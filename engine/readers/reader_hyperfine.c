/* hyperfine's --export-json: a row a command, like those of bench. */
#include "model/quantity.h"
#include "model/table.h"
#include "os/file.h"
#include "readers/cell.h"
#include "readers/json_text.h"
#include "readers/reader.h"

#include <math.h>

static bool recognise(const char *head) {
    return json_text_start(head) && strstr(head, "\"results\"") && strstr(head, "\"command\"") &&
           strstr(head, "\"times\"");
}

/* hyperfine finishes one command before it starts the next, so each is an origin of its own, and a machine's
 * drift can lie between them. NULL if TIMES is not an array of numbers. */
static Value *measured_wall(const json_t *times) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; json_is_number(json_array_get(times, i)); i++)
        g_array_append_vals(runs, &(double){json_number_value(json_array_get(times, i))}, 1);
    if (!runs->len || runs->len != json_array_size(times))
        return NULL;
    g_autofree char *hash = bytes_hash(runs->data, runs->len * sizeof(double));
    g_autofree char *origin = g_strconcat("hyperfine ", hash, NULL);
    return quantity_measured(g_steal_pointer(&runs), UNIT_SECONDS, random_seed(origin), origin);
}

static void set_parameters(Value *row, json_t *parameters) {
    const char *key;
    json_t *json;
    json_object_foreach(parameters, key, json) {
        const char *text = json_string_value(json) ?: "";
        Cell cell = cell_parse(text);
        bool is_number = cell.type == CELL_NUMBER && !*cell.unit && !isnan(cell.under[POINT]);
        g_autofree char *name = heading_name(key);
        g_autofree char *free_name = g_strconcat(value_get(row, name) ? "parameter_" : "", name, NULL);
        value_set(row, free_name, is_number ? value_number(cell.under[POINT], UNIT_NONE) : value_text(text));
    }
}

static Value *read_row(const json_t *result) {
    const char *command = json_string_value(json_object_get(result, "command"));
    Value *wall = command ? measured_wall(json_object_get(result, "times")) : NULL;
    if (!wall)
        return NULL;
    Value *row = value_record();
    value_set(row, TABLE_LABEL, value_text(command));
    value_set(row, "wall", wall);
    static const char *const means[] = {"user", "system"};
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
        value_set(row, means[i],
                  value_number(number_from_json(json_object_get(result, means[i])), UNIT_SECONDS));
    value_set(row, "runs", value_number(wall->quantity.runs->len, UNIT_NONE));
    const json_t *statuses = json_object_get(result, "exit_codes");
    double failures = statuses ? 0 : NAN;
    for (size_t i = 0; i < json_array_size(statuses); i++)
        failures += number_from_json(json_array_get(statuses, i)) != 0;
    value_set(row, "failures", value_number(failures, UNIT_NONE));
    set_parameters(row, json_object_get(result, "parameters"));
    return row;
}

static Value *read_results(Input *input, const Value *options, GError **error) {
    (void)options;
    g_autoptr(json_t) json = json_text_read(input, error);
    const json_t *results = json_object_get(json, "results");
    g_autoptr(Table) table = table_new();
    for (size_t i = 0; i < MAX(json_array_size(results), 1); i++) {
        g_autoptr(Value) row = read_row(json_array_get(results, i));
        if (!row) {
            fail(error, "%s lacks a command or its times; write it with hyperfine --export-json",
                 input->name);
            return NULL;
        }
        table_add_row(table, row);
    }
    return value_table(g_steal_pointer(&table));
}

const Reader reader_hyperfine = {"hyperfine", "hyperfine's --export-json", recognise, read_results,
                                 .view = {"Median wall-clock times with 95% intervals, and mean CPU times.",
                                          .note = "hyperfine times one command after another, so a machine's "
                                                  "drift can pass for a small difference."}};
