/* Options and front matter as they were written: a tree of text that knows its places. */
#pragma once

#include "base/error.h"

typedef enum { SETTING_SCALAR, SETTING_LIST, SETTING_MAP } SettingType;

typedef struct {
    SettingType type;
    Place place;
    char *key; /* if it is an item of a map */
    Place key_place;
    char *text; /* SCALAR */
    bool quoted;
    GPtrArray *items; /* of Setting; empty for a SCALAR */
} Setting;

Setting *setting_new(SettingType type, Place place);
/* Takes TEXT. */
Setting *setting_new_scalar(char *text, bool quoted, Place place);
void setting_free(Setting *setting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setting, setting_free)

/* Parses YAML, every line of which starts in the column of START. Nothing at all is an empty map. */
Setting *setting_parse(const char *yaml, Place start, GError **error);

/* Adds ITEM, which it takes, to MAP. Fails if the key is there already. */
bool setting_add(Setting *map, const char *key, Place key_place, Setting *item, GError **error);
/* Parses YAML, which must be a map, and adds its items to MAP. */
bool setting_add_parsed(Setting *map, const char *yaml, Place start, GError **error);

/* Borrowed, or NULL. MAP may be NULL. */
const Setting *setting_get(const Setting *map, const char *key);
const Setting *setting_item(const Setting *setting, size_t index);
