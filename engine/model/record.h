/* The record of one run: all that a page needs besides the notebook. */
#pragma once

#include "base/mask.h"
#include "model/archive.h"
#include "model/value.h"

typedef enum { RESULT_DONE, RESULT_FAILED, RESULT_SKIPPED, RESULT_NOT_RUN } ResultState;

/* What executing one block gave. */
typedef struct {
    char *kind, *name;
    char *fingerprint; /* of everything that, if it changed, would make this result stale */
    ResultState state;
    char *message; /* why it is not done, or NULL */
    int line;      /* where in the block's body it failed, from 1; or 0 */
    double started_s, duration_s;
    char *output;       /* or NULL */
    Value *value;       /* or NULL */
    Value *details;     /* a record of whatever else its kind shows */
    GHashTable *inputs; /* the files that it read: from a path relative to the notebook to its tree_hash */
} Result;

/* Results are counted by reference, since a run may keep one from an earlier record. */
Result *result_new(const char *kind, const char *name, const char *fingerprint);
Result *result_ref(const Result *result);
void result_unref(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_unref)

typedef struct {
    char *program_version;
    double started_s, duration_s;
    Value *machine;     /* a record of facts */
    Value *overrides;   /* a record of the text of each parameter that the command line set */
    GPtrArray *results; /* one for each executing block, in order */
    char *commit;       /* of the git work tree around the notebook, or NULL */
    bool dirty;         /* tracked files differed from that commit */
    Value *derived;     /* `params` and `calculated`, two records of the run's single values; or NULL */
} Record;

#define RECORD_FILE "record.json"
#define RECORD_DERIVED_FILE "derived.json"

Record *record_new(void);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

Archive *record_to_archive(const Record *record, const Mask *mask);
Record *record_from_archive(Archive *archive, GError **error);
Record *record_read(const char *folder, GError **error);
/* With `derived`, which a notebook's own page works out afresh, and which the readers above leave out. */
Record *record_read_whole(const char *folder, GError **error);

/* Its commit as people cite it, "3f2a91c" or "3f2a91c-dirty"; or unavailable. */
Value *record_commit(const Record *record);
