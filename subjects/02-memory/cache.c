/* cache ENTRIES [keep | free | drop | pause]: fills a cache that never evicts, then serves requests from it.
 * At the end it keeps the cache, frees it, drops its pointers to it, or stops itself to be looked at. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAYLOAD_BYTES = 256, BUFFER_BYTES = 4096, BUCKETS = 1 << 16, ENTRIES_PER_REQUEST = 10 };

typedef struct Entry {
    struct Entry *next;
    long key;
    unsigned char payload[PAYLOAD_BYTES];
} Entry;

Entry *buckets[BUCKETS];

static void *must(void *memory) {
    if (!memory)
        abort();
    return memory;
}

__attribute__((noinline)) static void cache_put(long key) {
    Entry *entry = must(malloc(sizeof *entry));
    entry->key = key;
    memset(entry->payload, 1, PAYLOAD_BYTES);
    entry->next = buckets[key % BUCKETS];
    buckets[key % BUCKETS] = entry;
}

/* Copies an entry into a buffer that lives for one request, and returns the sum of the reply's bytes. */
__attribute__((noinline)) static long serve(long key) {
    const Entry *entry = buckets[key % BUCKETS];
    while (entry->key != key)
        entry = entry->next;
    unsigned char *buffer = must(malloc(BUFFER_BYTES));
    memcpy(buffer, entry->payload, PAYLOAD_BYTES);
    /* Keeps the compiler from removing the buffer, as a write to a socket would. */
    __asm__ volatile("" : : "r"(buffer) : "memory");
    long sum = 0;
    for (int i = 0; i < PAYLOAD_BYTES; i++)
        sum += buffer[i];
    free(buffer);
    return sum;
}

static void cache_free(void) {
    for (long i = 0; i < BUCKETS; i++) {
        while (buckets[i]) {
            Entry *entry = buckets[i];
            buckets[i] = entry->next;
            free(entry);
        }
    }
}

int main(int argc, char **argv) {
    long entries = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    long requests = entries / ENTRIES_PER_REQUEST, sum = 0;
    const char *ending = argc > 2 ? argv[2] : "keep";
    for (long key = 0; key < entries; key++)
        cache_put(key);
    for (long i = 0; i < requests; i++)
        sum += serve(i * ENTRIES_PER_REQUEST);
    if (strcmp(ending, "free") == 0)
        cache_free();
    else if (strcmp(ending, "drop") == 0)
        memset(buckets, 0, sizeof buckets);
    else if (strcmp(ending, "pause") == 0)
        raise(SIGSTOP);
    printf("%ld entries, %ld requests served\n", entries, requests);
    return sum != requests * PAYLOAD_BYTES;
}
