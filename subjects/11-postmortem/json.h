/* Just enough JSON for the shop's own rules: no escapes, and no report of a mistake. */
#pragma once

typedef struct Json {
    char *key;  /* within an object */
    char *text; /* of a string or a number */
    struct Json *child, *next;
} Json;

/* Reads one value, and moves TEXT past it. */
Json *json_parse(const char **text);
void json_free(Json *node);
