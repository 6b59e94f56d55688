#include "notebook/setting.h"

#include <string.h>
#include <yaml.h>

enum { DEEPEST = 16, MOST_KEYS = 1000 };

Setting *setting_new(SettingType type, Place place) {
    Setting *setting = g_new(Setting, 1);
    *setting = (Setting){type, place, .items = g_ptr_array_new_with_free_func((GDestroyNotify)setting_free)};
    return setting;
}

Setting *setting_new_scalar(char *text, bool quoted, Place place) {
    Setting *setting = setting_new(SETTING_SCALAR, place);
    setting->text = text;
    setting->quoted = quoted;
    return setting;
}

void setting_free(Setting *setting) {
    if (!setting)
        return;
    g_ptr_array_unref(setting->items);
    g_free(setting->key);
    g_free(setting->text);
    g_free(setting);
}

const Setting *setting_item(const Setting *setting, size_t index) {
    return setting->items->pdata[index];
}

const Setting *setting_get(const Setting *map, const char *key) {
    for (size_t i = 0; map && map->type == SETTING_MAP && i < map->items->len; i++)
        if (g_str_equal(setting_item(map, i)->key, key))
            return setting_item(map, i);
    return NULL;
}

bool setting_add(Setting *map, const char *key, Place key_place, Setting *item, GError **error) {
    g_autoptr(Setting) owned = item;
    G_GNUC_UNUSED g_autofree char *old_key = item->key;
    item->key = g_strdup(key);
    item->key_place = key_place;
    if (setting_get(map, key))
        return fail_at(error, key_place, "\"%s\" is given twice; keep one", key);
    if (map->items->len == MOST_KEYS)
        return fail_at(error, key_place, "more than %d names are given here", MOST_KEYS);
    g_ptr_array_add(map->items, g_steal_pointer(&owned));
    return true;
}

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    Place start;
    GError **error;
} Reader;

static Place place_of(const Reader *reader, yaml_mark_t mark) {
    return (Place){reader->start.file, reader->start.line + (int)mark.line,
                   reader->start.column + (int)mark.column};
}

/* libyaml gives a character that it refuses an offset, and no mark. */
static bool fail_at_character(const Reader *reader) {
    Place within = place_advance((Place){NULL, 1, 1}, reader->text, reader->parser.problem_offset);
    yaml_mark_t mark = {.line = within.line - 1, .column = within.column - 1};
    return fail_at(reader->error, place_of(reader, mark), "this is not valid YAML: %s",
                   reader->parser.problem);
}

/* libyaml misses a closing quote or a colon only lines later, but its context is where the text began. */
static const char *unfinished_text_remedy(const yaml_parser_t *parser) {
    if (!g_strcmp0(parser->problem, "found unexpected end of stream"))
        return "this quote is never closed";
    if (!g_strcmp0(parser->problem, "could not find expected ':'"))
        return "write \"name: value\", with a space after the colon";
    return NULL;
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (reader->parser.error == YAML_READER_ERROR)
        return fail_at_character(reader);
    const char *remedy = unfinished_text_remedy(&reader->parser);
    if (remedy)
        return fail_at(reader->error, place_of(reader, reader->parser.context_mark),
                       "this is not valid YAML: %s", remedy);
    return fail_at(
        reader->error, place_of(reader, reader->parser.problem_mark),
        "this is not valid YAML: %s; text that holds \": \" or starts with punctuation needs quotes",
        reader->parser.problem);
}

static Setting *read_node(Reader *reader, int depth);

static bool read_item(Reader *reader, Setting *parent, int depth) {
    g_autoptr(Setting) first = read_node(reader, depth);
    if (!first)
        return false;
    if (parent->type == SETTING_LIST) {
        g_ptr_array_add(parent->items, g_steal_pointer(&first));
        return true;
    }
    if (first->type != SETTING_SCALAR)
        return fail_at(reader->error, first->place, "a name is expected here");
    Setting *item = advance(reader) ? read_node(reader, depth) : NULL;
    return item && setting_add(parent, first->text, first->place, item, reader->error);
}

/* YAML takes the "!" of "! grep x" for a tag and "&x" for an anchor, and leaves them out of the text. */
static Setting *read_scalar(const Reader *reader, Place place) {
    const yaml_event_t *event = &reader->event;
    const char *text = (const char *)event->data.scalar.value;
    if (event->data.scalar.tag || event->data.scalar.anchor) {
        fail_at(reader->error, place, "put text that starts with ! or & in quotes");
        return NULL;
    }
    if (strlen(text) != event->data.scalar.length) {
        fail_at(reader->error, place, "between double quotes, \\0 is a NUL character; use single quotes");
        return NULL;
    }
    bool quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    place.column += quoted;
    return setting_new_scalar(g_strdup(text), quoted, place);
}

static Setting *read_node(Reader *reader, int depth) {
    const yaml_event_t *event = &reader->event;
    Place place = place_of(reader, event->start_mark);
    if (event->type == YAML_SCALAR_EVENT)
        return read_scalar(reader, place);
    if (event->type == YAML_ALIAS_EVENT || depth == DEEPEST) {
        fail_at(reader->error, place,
                depth == DEEPEST ? "this is nested too deeply" : "put text that starts with * in quotes");
        return NULL;
    }
    g_autoptr(Setting) node =
        setting_new(event->type == YAML_MAPPING_START_EVENT ? SETTING_MAP : SETTING_LIST, place);
    while (advance(reader)) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
            return g_steal_pointer(&node);
        if (!read_item(reader, node, depth + 1))
            break;
    }
    return NULL;
}

static Setting *read_stream(Reader *reader) {
    do {
        if (!advance(reader))
            return NULL;
    } while (reader->event.type == YAML_STREAM_START_EVENT ||
             reader->event.type == YAML_DOCUMENT_START_EVENT);
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return setting_new(SETTING_MAP, reader->start);
    g_autoptr(Setting) root = read_node(reader, 0);
    /* The end of the document, and then that of the stream. */
    if (!root || !advance(reader) || !advance(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return g_steal_pointer(&root);
    fail_at(reader->error, place_of(reader, reader->event.start_mark),
            "a second YAML document starts here; remove the ---");
    return NULL;
}

Setting *setting_parse(const char *yaml, Place start, GError **error) {
    Reader reader = {.text = yaml, .start = start, .error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)yaml, strlen(yaml));
    Setting *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

bool setting_add_parsed(Setting *map, const char *yaml, Place start, GError **error) {
    g_autoptr(Setting) parsed = setting_parse(yaml, start, error);
    if (!parsed)
        return false;
    if (parsed->type != SETTING_MAP)
        return fail_at(error, parsed->place,
                       "expected lines of the form \"name: value\", with a space after the colon");
    for (size_t i = 0; i < parsed->items->len; i++) {
        Setting *item = g_steal_pointer(&parsed->items->pdata[i]);
        if (!setting_add(map, item->key, item->key_place, item, error))
            return false;
    }
    return true;
}
