/* The folder out/NAME of one notebook: its records, figures and work folder. */
#pragma once

#include "model/record.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* creates nothing */
    STORE_WRITE, /* creates the folder if it is missing */
    STORE_RUN,   /* and locks it against other runs */
} StoreAccess;

/* Refuses a folder that is another notebook's, and a folder or page that perfnote did not make. */
Store *store_open(const char *out, const char *name, const char *notebook_path, StoreAccess access,
                  GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

/* Fails if there is a file at PATH that is not one of perfnote's pages. */
bool page_check_replaceable(const char *path, GError **error);

/* out/NAME.html. Borrowed. */
const char *store_page(const Store *store);
/* The path of the folder PART within the store, which is created if it is missing and is never a link. */
char *store_folder(const Store *store, const char *part, GError **error);
/* The real path of a new, empty work folder, which replaces the last. */
char *store_fresh_work_folder(const Store *store, GError **error);

/* Sets *RECORD to the newest record, or to NULL if there is none. */
bool store_newest(const Store *store, Record **record, GError **error);
bool store_add(const Store *store, Archive *record, GError **error);
/* Also keeps RECORD at PATH, which has no trailing slash. The record that was there stays in the store. */
bool store_add_and_export(const Store *store, Archive *record, const char *path, GError **error);

/* Fails unless PATH is missing, an empty folder, or a folder that holds a record and nothing else. */
bool record_check_replaceable(const char *path, GError **error);
/* The folder of the record that PATH means: itself, or the newest if it is a store. Otherwise NULL. */
char *record_locate(const char *path);
