/* Kinds of block. A new kind is one file that defines a Kind, and one row in kind.c. */
#pragma once

#include "blocks/option.h"
#include "model/record.h"

typedef struct Block Block;
typedef struct Outcome Outcome;
typedef struct Execution Execution;
typedef struct Display Display;
typedef struct Plan Plan;

typedef enum {
    ROLE_EXECUTES, /* runs code: `run` records its result, and nothing else may execute it */
    ROLE_COMPUTES, /* a function of the values above it */
    ROLE_QUESTION, /* these three hold Markdown, and share names of their own */
    ROLE_ANSWER,
    ROLE_SOLUTION,
} Role;

enum { MOST_OPTION_GROUPS = 6 };

typedef struct {
    const char *name, *alias;
    const char *summary;
    Role role;
    const char *language; /* its body is shown as code in this language, unless `echo` is off; or NULL */
    bool body_is_options; /* its body is more options, which need no #| */
    bool changes_shell;   /* all that executes below may rely on it, without naming it */
    bool only_measures;   /* nothing of it lasts but its result and its files, so `--changed` may keep that */
    bool outlasts; /* its work goes on below it, and its result changes until that ends, even to a failure */
    bool names_another;         /* its name is that of a block above, on which it acts */
    const char *const *exports; /* each FIELD that commands get as $NAME_FIELD, ending with NULL; or NULL */
    const Option *options[MOST_OPTION_GROUPS]; /* besides those of all blocks, and of all that execute */

    /* Finds mistakes, and sets the outcome's value. For a kind that executes, that is a stand-in with the
     * shape of what it will measure. An option may be a stand-in too. May be NULL. */
    bool (*compute)(Outcome *outcome, Scope *scope, GError **error);
    /* Values that its body takes from SCOPE, as text: when that changes, the block is stale. May be NULL. */
    char *(*rests_on)(const Outcome *outcome, const Scope *scope);
    /* Fails if running it would take a permission that the command line has not given. May be NULL. */
    bool (*admit)(const Outcome *outcome, const Plan *plan, GError **error);
    /* Whether BLOCK has work to do even though a block that it names was SKIPPED. May be NULL. */
    bool (*does_without)(const Block *block, const Block *skipped);
    /* Fills in RESULT, as far as it gets. It may fail having set the state to RESULT_SKIPPED. */
    bool (*execute)(const Outcome *outcome, Execution *execution, Result *result, GError **error);
    /* Adds exhibits, whatever the outcome's state. It executes nothing, and trusts nothing in the result. */
    bool (*present)(const Outcome *outcome, Display *display, GError **error);
} Kind;

/* Ends with NULL. */
extern const Kind *const kinds[];

const Kind *kind_find(const char *name, GError **error);
/* KIND's options in turn, its own first; NULL after the last. */
const Option *kind_option(const Kind *kind, size_t index);
const Option *kind_find_option(const Kind *kind, const char *name, GError **error);
