/* Typed options. A row drives checking, suggestions, evaluation and `perfnote help`. */
#pragma once

#include "base/mistakes.h"
#include "calc/scope.h"
#include "notebook/setting.h"

typedef enum {
    OPTION_TEXT,
    OPTION_CHOICE, /* text among CHOICES */
    OPTION_WORDS,  /* a list of text, or text with commas between the items */
    OPTION_FILES, /* a path relative to the notebook, or a list of them; a change in one makes the block stale
                   */
    OPTION_MAP,   /* a map of text, as a record */
    OPTION_GROUP, /* a map of some of MEMBERS, as a record; text in it may name a variable that holds text */
    /* The rest are expressions. */
    OPTION_TRUTH,
    OPTION_COUNT,    /* a whole number from LEAST to MOST */
    OPTION_QUANTITY, /* in the dimension of UNIT, from LEAST to MOST */
    OPTION_TABLE,
    OPTION_PROFILE,
    OPTION_VALUE, /* anything; a YAML list is a list, and a YAML map a record */
    OPTION_SWEEP, /* see blocks/sweep.h */
} OptionType;

/* An array of these is static, and ends with an empty row. */
typedef struct Option {
    const char *name;
    OptionType type;
    const char *summary;
    const char *fallback; /* as an author would write it; NULL if the option may be absent */
    bool required;
    bool showing;     /* changes only the page, so it makes nothing stale */
    bool unswept;     /* belongs to the block as a whole, so it cannot use a swept variable */
    bool may_be_made; /* FILES: a block above may make them, in the work folder */
    bool is_raw_data; /* FILES: they may be globs, and a record stays good where they are absent */
    const char *const *choices;
    const struct Option *members;
    Unit unit;
    double least, most;
} Option;

/* Gives the record OPTIONS the value of OPTION: that of SETTING, or of its fallback if SETTING is NULL. An
 * expression may give an unavailable value. */
void option_store(Value *options, const Option *option, const Setting *setting, const Scope *scope,
                  Mistakes *mistakes);

/* Readers of a record of evaluated options, beside value_get_text and value_get_number. */
bool option_is_true(const Value *options, const char *name);
/* Of WORDS or FILES. Empty if the option is absent. */
char **option_words(const Value *options, const char *name);
