/* The files of one record, in memory: record.json and those that it names. */
#pragma once

#include "base/error.h"

/* A GHashTable from file name to GBytes, whose data a NUL follows. */
typedef GHashTable Archive;

Archive *archive_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, g_hash_table_unref)

/* Takes TEXT. */
void archive_add(Archive *archive, const char *name, char *text);
/* Adds TEXT, which it takes, under a name made of its hash and EXTENSION. Returns the name. */
char *archive_add_unnamed(Archive *archive, const char *extension, char *text);
/* Borrowed. */
const char *archive_text(Archive *archive, const char *name, GError **error);

Archive *archive_read(const char *folder, GError **error);
/* Creates FOLDER, which appears whole or not at all. */
bool archive_write(Archive *archive, const char *folder, GError **error);
/* The same, but whatever is at FOLDER gives way in the same instant, and is removed. */
bool archive_replace(Archive *archive, const char *folder, GError **error);
