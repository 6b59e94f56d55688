#include "json.h"

#include <stdlib.h>
#include <string.h>

static char *json_word(const char **text) {
    size_t quoted = **text == '"', length = strcspn(*text + quoted, quoted ? "\"" : ",]}");
    char *word = strndup(*text + quoted, length);
    *text += quoted + length;
    *text += quoted && **text;
    return word;
}

Json *json_parse(const char **text) {
    Json *node = calloc(1, sizeof *node);
    if (!node)
        abort();
    char opening = **text;
    if (opening != '{' && opening != '[') {
        node->text = json_word(text);
        return node;
    }
    for (Json **last = &node->child; **text == opening || **text == ','; last = &(*last)->next) {
        ++*text;
        char *key = opening == '{' ? json_word(text) : NULL;
        *text += **text == ':';
        *last = json_parse(text);
        (*last)->key = key;
    }
    *text += **text != '\0';
    return node;
}

void json_free(Json *node) {
    while (node) {
        Json *next = node->next;
        json_free(node->child);
        free(node->key);
        free(node->text);
        free(node);
        node = next;
    }
}
