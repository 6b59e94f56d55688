/* Each take_ function passes what it is named after and the space behind it, or returns false. */
#include "readers/json_line.h"

#include "readers/slice.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Some logs have ids for keys, so the keys are forgotten when there are too many. */
enum { DEEPEST = 64, LONGEST_PATH_BYTES = 1024, MOST_KEYS_KEPT = 1 << 16 };

typedef struct {
    JsonLine *line;
    char *at, *end;
    int depth;
} Cutter;

static guint key_hash(const void *data) {
    const JsonKey *key = data;
    return (guint)XXH3_64bits_withSeed(key->written.start, key->written.length, (uintptr_t)key->outer);
}

static gboolean key_equal(const void *a, const void *b) {
    const JsonKey *one = a, *other = b;
    return one->outer == other->outer && slice_equal(one->written, other->written);
}

static void key_free(void *data) {
    JsonKey *key = data;
    g_free(key->written.start);
    g_free(key->path);
    g_free(key);
}

static void string_free(void *string) {
    json_decref(string);
}

JsonLine json_line_new(void) {
    return (JsonLine){g_array_new(FALSE, FALSE, sizeof(JsonMember)),
                      g_hash_table_new_full(key_hash, key_equal, key_free, NULL),
                      g_ptr_array_new_with_free_func(string_free)};
}

void json_line_clear(JsonLine *line) {
    g_array_unref(line->members);
    g_hash_table_unref(line->keys);
    g_ptr_array_unref(line->unescaped);
}

/* Quotes stand on both sides of WRITTEN. */
static Slice unescape(JsonLine *line, Slice written) {
    json_t *string = memchr(written.start, '\\', written.length)
                         ? json_loadb(written.start - 1, written.length + 2, JSON_DECODE_ANY, NULL)
                         : NULL;
    if (!string)
        return written;
    g_ptr_array_add(line->unescaped, string);
    return (Slice){(char *)json_string_value(string), json_string_length(string)};
}

Slice json_line_text(JsonLine *line, const JsonMember *member) {
    return member->type == JSON_STRING ? unescape(line, member->written) : member->written;
}

/* NULL if its path is too long. */
static JsonKey *find_key(JsonLine *line, const JsonKey *outer, Slice written) {
    JsonKey *key = g_hash_table_lookup(line->keys, &(JsonKey){outer, .written = written});
    if (key || written.length + (outer ? strlen(outer->path) : 0) > LONGEST_PATH_BYTES)
        return key;
    Slice text = unescape(line, written);
    key = g_new0(JsonKey, 1);
    key->outer = outer;
    key->written = (Slice){g_memdup2(written.start, written.length + 1), written.length};
    key->path = g_strdup_printf("%s%s%.*s", outer ? outer->path : "", outer ? "\n" : "", (int)text.length,
                                text.start);
    g_hash_table_add(line->keys, key);
    return key;
}

static void pass(Cutter *cutter, char *stop) {
    cutter->at = stop;
    while (is_blank(*cutter->at))
        cutter->at++;
}

static bool take_mark(Cutter *cutter, char mark) {
    bool found = *cutter->at == mark;
    if (found)
        pass(cutter, cutter->at + 1);
    return found;
}

static bool take_string(Cutter *cutter, Slice *written) {
    char *quote = *cutter->at == '"' ? closing_quote(cutter->at + 1, cutter->end) : NULL;
    if (!quote)
        return false;
    *written = slice_between(cutter->at + 1, quote);
    pass(cutter, quote + 1);
    return true;
}

static bool pass_digits(char **at) {
    const char *start = *at;
    while (g_ascii_isdigit(**at))
        ++*at;
    return *at > start;
}

/* NULL if no number starts at AT. */
static char *end_of_number(char *at) {
    at += *at == '-';
    bool is_whole = pass_digits(&at);
    if (is_whole && *at == '.') {
        at++;
        is_whole = pass_digits(&at);
    }
    if (is_whole && (*at == 'e' || *at == 'E')) {
        at += 1 + (at[1] == '-' || at[1] == '+');
        is_whole = pass_digits(&at);
    }
    return is_whole ? at : NULL;
}

static bool take_word(Cutter *cutter, JsonMember *member) {
    /* The last three are Python's. */
    static const struct {
        const char *word;
        json_type type;
    } words[] = {{"true", JSON_TRUE}, {"false", JSON_FALSE},   {"null", JSON_NULL},
                 {"NaN", JSON_NULL},  {"Infinity", JSON_REAL}, {"-Infinity", JSON_REAL}};
    char *stop = end_of_number(cutter->at);
    member->type = JSON_REAL;
    for (size_t i = 0; !stop && i < G_N_ELEMENTS(words); i++) {
        member->type = words[i].type;
        if (slice_starts(slice_between(cutter->at, cutter->end), words[i].word))
            stop = cutter->at + strlen(words[i].word);
    }
    if (!stop)
        return false;
    member->written = slice_between(cutter->at, stop);
    pass(cutter, stop);
    return true;
}

static bool take_value(Cutter *cutter, JsonMember *member);

static bool take_object(Cutter *cutter, const JsonKey *outer) {
    if (take_mark(cutter, '}'))
        return true;
    do {
        Slice written;
        JsonMember member = {0};
        if (!take_string(cutter, &written) || !take_mark(cutter, ':') ||
            !(member.key = find_key(cutter->line, outer, written)) || !take_value(cutter, &member))
            return false;
        if (member.type != JSON_OBJECT)
            g_array_append_val(cutter->line->members, member);
    } while (take_mark(cutter, ','));
    return take_mark(cutter, '}');
}

static bool take_array(Cutter *cutter, JsonMember *array) {
    guint members = cutter->line->members->len;
    for (bool more = *cutter->at != ']'; more; more = take_mark(cutter, ','))
        if (!take_value(cutter, &(JsonMember){.key = array->key}))
            return false;
    g_array_set_size(cutter->line->members, members);
    array->written = slice_between(array->written.start, cutter->at + 1);
    return take_mark(cutter, ']');
}

static bool take_value(Cutter *cutter, JsonMember *member) {
    char first = *cutter->at;
    member->type = first == '{' ? JSON_OBJECT : first == '[' ? JSON_ARRAY : JSON_STRING;
    if (member->type == JSON_STRING)
        return first == '"' ? take_string(cutter, &member->written) : take_word(cutter, member);
    member->written.start = cutter->at;
    pass(cutter, cutter->at + 1);
    bool is_whole = ++cutter->depth <= DEEPEST &&
                    (first == '{' ? take_object(cutter, member->key) : take_array(cutter, member));
    cutter->depth--;
    return is_whole;
}

bool json_line_cut(JsonLine *line, Slice text) {
    g_array_set_size(line->members, 0);
    g_ptr_array_set_size(line->unescaped, 0);
    if (g_hash_table_size(line->keys) > MOST_KEYS_KEPT)
        g_hash_table_remove_all(line->keys);
    Cutter cutter = {line, .end = slice_end(text)};
    pass(&cutter, text.start);
    return take_mark(&cutter, '{') && take_object(&cutter, NULL) && cutter.at == cutter.end;
}
