/* The lines of a JSON log, cut up where they lie. jansson allocates for every key and value, which would be
 * nine tenths of the time that such a log takes. */
#pragma once

#include "model/value_json.h"
#include "readers/input.h"

/* Lines repeat their keys, so what a reader makes of one is kept with it. */
typedef struct JsonKey {
    const struct JsonKey *outer; /* the key of the object that holds it, or NULL */
    Slice written;
    char *path;    /* the keys from the outermost, with newlines between them */
    void *meaning; /* the reader's own; NULL until it sets one */
} JsonKey;

/* Objects are opened, and give their own members instead. An array is one member. */
typedef struct {
    JsonKey *key;
    json_type type; /* every number is JSON_REAL */
    Slice written;  /* without a string's quotes */
} JsonMember;

typedef struct {
    GArray *members; /* of JsonMember: those of the line last cut */
    GHashTable *keys;
    GPtrArray *unescaped;
} JsonLine;

JsonLine json_line_new(void);
void json_line_clear(JsonLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonLine, json_line_clear)

/* Whether TEXT, which a NUL follows, is one object. What a string holds is not checked. */
bool json_line_cut(JsonLine *line, Slice text);
/* What MEMBER says, until the next line is cut. A string with an escape that JSON lacks, such as nginx's
 * \x22, stays as it was written. */
Slice json_line_text(JsonLine *line, const JsonMember *member);
