/* The rows of CSV text, split into fields by libcsv. */
#pragma once

#include "readers/input.h"

#include <csv.h>

typedef struct {
    size_t line;   /* on which the row starts */
    size_t count;  /* of its fields */
    size_t extent; /* the count without empty fields at the end */
    size_t filled; /* how many are not empty */
    bool unclosed; /* its quotes do not pair up */
    GString *text; /* the fields without space around them, each ending in a NUL */
    bool complete;
    struct csv_parser parser;
} Fields;

void fields_init(Fields *fields, char separator);
void fields_clear(Fields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

/* Takes the next row of INPUT that is not empty. False at the end, and at a row that is `unclosed`. */
bool fields_next(Fields *fields, Input *input);

/* The field after FIELD. The first is `text->str`. */
static inline const char *field_after(const char *field) {
    return field + strlen(field) + 1;
}
