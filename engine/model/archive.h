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

/* Refuses a folder that is too large before reading any of it. */
Archive *archive_read(const char *folder, GError **error);

typedef enum {
    ARCHIVE_CREATE,
    ARCHIVE_REPLACE,  /* whatever is at the folder gives way, and is removed */
    ARCHIVE_UNSYNCED, /* creates it without waiting for the disk, so a power cut may leave its files empty */
} ArchiveWrite;

/* Makes FOLDER, which appears whole or not at all. Refuses what archive_read would. */
bool archive_write(Archive *archive, const char *folder, ArchiveWrite how, GError **error);
