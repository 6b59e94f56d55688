#include "readers/json_text.h"

/* jansson needs some ten times the size of the text that it holds. */
enum { LARGEST_TEXT_BYTES = 256 << 20 };

static const char spaces[] = " \t\n";

const char *json_text_start(const char *text) {
    for (const char *line = text + strspn(text, spaces); *line;
         line += strcspn(line, "\n"), line += strspn(line, spaces)) {
        if (*line != '{' && *line != '[')
            continue;
        char second = line[1 + strspn(line + 1, spaces)];
        if (second && strchr(*line == '{' ? "\"}" : "{]", second))
            return line;
    }
    return NULL;
}

static void advance(JsonText *json, size_t length) {
    length += strspn(json->next + length, spaces);
    json->place = place_advance(json->place, json->next, length);
    json->next += length;
}

bool json_text_open(JsonText *json, Input *input, GError **error) {
    Place place = {input->name, (int)input->line + 1, 1};
    GString *text = input_rest(input, LARGEST_TEXT_BYTES, error);
    if (!text)
        return false;
    *json = (JsonText){text->str, text->str + text->len, place, text};
    const char *start = json_text_start(text->str);
    if (!start)
        return fail(error, "%s holds neither a JSON object nor an array of them", input->name);
    advance(json, start - text->str);
    return true;
}

void json_text_clear(JsonText *json) {
    if (json->text)
        g_string_free(json->text, TRUE);
}

bool json_text_take_mark(JsonText *json, char mark) {
    bool found = *json->next == mark;
    if (found)
        advance(json, 1);
    return found;
}

static json_t *take_value(JsonText *json, size_t flags, GError **error) {
    json_error_t failure;
    json_t *value = json_loadb(json->next, json->end - json->next,
                               JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | flags, &failure);
    if (value)
        advance(json, failure.position);
    else if (!*failure.text) /* jansson says nothing when an array or object cannot grow */
        fail_at(error, json->place, "there is not enough memory for this JSON; write it as an object a line");
    else if (json_error_code(&failure) == json_error_null_character)
        fail_at(error, place_advance(json->place, json->next, failure.position - 1),
                "this text holds \\u0000, which a table cannot; remove it");
    else
        fail_at(error, place_advance(json->place, json->next, MAX(failure.position - 1, 0)),
                "this is not JSON: %s", failure.text);
    return value;
}

json_t *json_text_take_value(JsonText *json, GError **error) {
    return take_value(json, JSON_REJECT_DUPLICATES, error);
}

json_t *json_text_read(Input *input, GError **error) {
    g_auto(JsonText) json = {0};
    return json_text_open(&json, input, error) ? take_value(&json, 0, error) : NULL;
}
