/* A submission: a report that carries its sources and its record. docs/records.md gives the format.
 * Its author chose every byte, so trust nothing in it beyond what this header promises. */
#pragma once

#include "model/record.h"

enum { SUBMISSION_MOST_BYTES = 256 << 20, SUBMISSION_MOST_FILES = 10000 };

#define SUBMISSION_SUFFIX ".submission.html"

typedef struct {
    char *path;    /* relative, and free of `.`, `..` and `.git` */
    GBytes *bytes; /* followed by a NUL that their size does not count; NULL for a folder */
    bool executable;
} PackedFile;

/* Texts are valid UTF-8. */
typedef struct {
    char *name, *id;         /* `author` and `id` of the front matter; empty if it has none */
    char *program_version;   /* of the perfnote that made it */
    char *build_hash;        /* of that perfnote */
    char *notebook;          /* the path of one of FILES */
    char *answers;           /* likewise, or NULL */
    GPtrArray *files;        /* of PackedFile, each path once */
    Archive *record;         /* for record_from_archive; empty if the notebook never ran */
    GBytes *drawings, *page; /* the cache of charts and maths (report/cache.h), and the report */
    GBytes *whole;           /* the file, if it was read from one */
} Submission;

Submission *submission_new(void);
void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)

/* Writes and executes nothing. Fails on a file that is damaged, too large, or no submission. */
Submission *submission_read(const char *path, GError **error);
/* Replaces PATH at once. Fails on what submission_read would refuse. */
bool submission_write(const Submission *submission, const char *path, GError **error);

/* Fails unless its files are within the limits, and their paths as PackedFile promises. */
bool submission_check_files(const Submission *submission, GError **error);

/* Takes BYTES. */
void submission_add_file(Submission *submission, const char *path, GBytes *bytes, bool executable);
/* Borrowed, or NULL. */
const PackedFile *submission_file(const Submission *submission, const char *path);
/* Sets *RECORD to its record, or to NULL if the notebook never ran. */
bool submission_record(const Submission *submission, Record **record, GError **error);

/* Writes FILES into FOLDER, which must be missing or empty, and nothing anywhere else. The notebook is then
 * FOLDER/notebook, and FOLDER serves as its root. */
bool submission_unpack(const Submission *submission, const char *folder, GError **error);
