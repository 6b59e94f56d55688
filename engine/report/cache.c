#include "report/cache.h"

#include "model/value_json.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_CACHE_BYTES = 256 << 20 };

struct Cache {
    char *path;         /* NULL if the store has no room for it */
    json_t *old, *used; /* from the hash of a source to what was made */
    bool grew;
};

char *cache_path(const Store *store) {
    g_autofree char *folder = store ? store_folder(store, "cache", NULL) : NULL;
    return folder ? g_build_filename(folder, "made.json", NULL) : NULL;
}

Cache *cache_open(const Store *store) {
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){cache_path(store), .used = json_object()};
    g_autoptr(GBytes) bytes = cache->path ? file_read(cache->path, LARGEST_CACHE_BYTES, NULL) : NULL;
    cache->old = bytes ? json_loads(g_bytes_get_data(bytes, NULL), 0, NULL) : NULL;
    return cache;
}

void cache_close(Cache *cache) {
    if (cache->path && (cache->grew || json_object_size(cache->used) != json_object_size(cache->old))) {
        g_autofree char *text = json_dumps(cache->used, JSON_COMPACT);
        file_replace(cache->path, text, strlen(text), NULL);
    }
    json_decref(cache->old);
    json_decref(cache->used);
    g_free(cache->path);
    g_free(cache);
}

const char *cache_get(Cache *cache, const char *source) {
    g_autofree char *key = bytes_hash(source, strlen(source));
    json_t *made = json_object_get(cache->used, key) ?: json_object_get(cache->old, key);
    if (made)
        json_object_set(cache->used, key, made);
    return json_string_value(made);
}

void cache_put(Cache *cache, const char *source, const char *made) {
    g_autofree char *key = bytes_hash(source, strlen(source));
    g_autofree char *valid = g_utf8_make_valid(made, -1);
    json_object_set_new(cache->used, key, json_string(valid));
    cache->grew = true;
}
