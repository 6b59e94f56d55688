/* What other programs made for the last page, so that a prose edit need not start them again. */
#pragma once

#include "model/store.h"

typedef struct Cache Cache;

/* The file in which STORE keeps it: a JSON object from the hash of each source to what was made. Or NULL. */
char *cache_path(const Store *store);

/* A cache that cannot be read is empty. Without a STORE, it is kept only in memory. */
Cache *cache_open(const Store *store);
/* Saves the entries that were used since it was opened, if they differ from what was there. */
void cache_close(Cache *cache);

/* What was made from SOURCE, or NULL. Borrowed. It is read from a file, so trust it no more than a record. */
const char *cache_get(Cache *cache, const char *source);
void cache_put(Cache *cache, const char *source, const char *made);
