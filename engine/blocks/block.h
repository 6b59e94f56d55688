/* A fence that has been given its kind. */
#pragma once

#include "blocks/kind.h"
#include "notebook/prose.h"

struct Block {
    const Kind *kind; /* NULL if there is no such kind, which is a mistake */
    const Fence *fence;
    const Setting *defaults; /* the front matter's `execute`, or NULL */
    const char *name;        /* or NULL */
    char *value_name;        /* NAME as expressions spell it; NULL if it names no value */
    size_t index;            /* among the blocks of its plan */
    Prose *prose;            /* the body of a question, answer or solution */
    Prose *figure_caption, *table_caption;
    const Block *answer, *solution; /* of a question, or NULL */
    const Block *question;          /* of an answer or a solution that stands under one, or NULL */
};

/* A NAME as expressions spell it, with _ for each - and dot. */
char *block_spell_name(const char *name);

/* FENCE and DEFAULTS must outlive the block. */
Block *block_new(Fence *fence, const Setting *defaults, const char *root, Mistakes *mistakes);
void block_free(Block *block);

/* A record of its options, with fallbacks put in. Those that are wrong are left out and added to MISTAKES.
 * VARIABLES is a record of the swept ones. Options that cannot depend on them are taken from FIRST, the
 * options of an earlier point of the sweep, unless that is NULL. */
Value *block_options(const Block *block, const Scope *scope, const Value *variables, const Value *first,
                     Mistakes *mistakes);
/* Where the option NAME was given, or else the block's header. */
Place block_option_place(const Block *block, const char *name);
/* The place of LINE of its body, counted from 1; of its header for 0. */
Place block_line_place(const Block *block, int line);

/* Whether its body holds more than white space. */
bool block_has_body(const Block *block);
/* "bench speed", or "sh" for a block without a name. */
char *block_title(const Block *block);
/* Whether NAME stands as a whole word in its body or options. */
bool block_mentions(const Block *block, const char *name);
/* Whether it mentions OTHER, or a variable that OTHER exports. */
bool block_uses(const Block *block, const Block *other);
/* Whether it belongs to the edition with solutions, or to the one without. */
bool block_is_in_edition(const Block *block, bool solutions);
