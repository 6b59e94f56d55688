/* JSON as tools write it, perhaps below other output. Every number is a real. */
#pragma once

#include "model/value_json.h"
#include "readers/input.h"

/* The first line of TEXT that starts an object or an array of objects, or NULL. */
const char *json_text_start(const char *text);

/* A place in JSON text, which is parsed a value at a time so that a long array is never whole in memory. */
typedef struct {
    const char *next, *end;
    Place place;
    GString *text;
} JsonText;

/* Takes the rest of INPUT, and stands at its JSON. */
bool json_text_open(JsonText *json, Input *input, GError **error);
void json_text_clear(JsonText *json);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonText, json_text_clear)

/* Each passes the space after what it takes. */
bool json_text_take_mark(JsonText *json, char mark);
json_t *json_text_take_value(JsonText *json, GError **error);

/* The first value in INPUT. A repeated key keeps its last value: iperf3 repeats some for each stream. */
json_t *json_text_read(Input *input, GError **error);
