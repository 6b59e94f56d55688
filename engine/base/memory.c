/* In small pages, most look-ups would miss the TLB too. And a fresh page that is read before it is written
 * faults twice, and interrupts the other threads' processors the second time. */
#include "base/memory.h"

#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* From the start of the page, so that malloc's mapping stays in one piece and can still be moved. */
static void *in_huge_pages(void *table, size_t bytes) {
    size_t before = (uintptr_t)table % getpagesize();
    if (bytes >= HUGE_PAGE_BYTES)
        madvise((char *)table - before, before + bytes, MADV_HUGEPAGE);
    return table;
}

void *memory_table_new(size_t bytes) {
    void *table;
    if (bytes < HUGE_PAGE_BYTES || posix_memalign(&table, HUGE_PAGE_BYTES, bytes) != 0)
        return g_malloc0(bytes);
    return memset(in_huge_pages(table, bytes), 0, bytes);
}

void *memory_table_grow(void *table, size_t bytes) {
    return in_huge_pages(g_realloc(table, bytes), bytes);
}
