/* In small pages, most look-ups would miss the TLB too. And a fresh page that is read before it is written
 * faults twice, and interrupts the other threads' processors the second time. */
#include "base/memory.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

void *memory_table_new(size_t bytes) {
    void *table;
    if (bytes < HUGE_PAGE_BYTES || posix_memalign(&table, HUGE_PAGE_BYTES, bytes) != 0)
        return g_malloc0(bytes);
    madvise(table, bytes, MADV_HUGEPAGE);
    return memset(table, 0, bytes);
}
