/* mode=heap: C's allocation functions. Each leaves the work to the allocator that it hides. */
#include "helpers/heap_ledger.h"

#include <malloc.h>
#include <stdlib.h>

/* An allocator may build one of its functions on another, and the block must count once. */
#define UNCOUNTED(call)                                                                                      \
    ({                                                                                                       \
        ledger_pauses++;                                                                                     \
        __auto_type uncounted = (call);                                                                      \
        ledger_pauses--;                                                                                     \
        uncounted;                                                                                           \
    })

EXPORTED void *malloc(size_t size) {
    return ledger_allocate(UNCOUNTED(NEXT(malloc)(size)), size, __func__);
}

EXPORTED void *calloc(size_t nmemb, size_t size) {
    return ledger_allocate(UNCOUNTED(NEXT(calloc)(nmemb, size)), nmemb * size, __func__);
}

/* libc's reallocarray comes here too. */
EXPORTED void *realloc(void *ptr, size_t size) {
    Block old = ledger_free(ptr);
    void *moved = UNCOUNTED(NEXT(realloc)(ptr, size));
    if (!moved && size)
        ledger_restore(old);
    return ledger_allocate(moved, size, __func__);
}

EXPORTED void free(void *ptr) {
    ledger_free(ptr);
    NEXT(free)(ptr);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size) {
    int failure = UNCOUNTED(NEXT(posix_memalign)(memptr, alignment, size));
    if (!failure)
        ledger_allocate(*memptr, size, __func__);
    return failure;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
    return ledger_allocate(UNCOUNTED(NEXT(aligned_alloc)(alignment, size)), size, __func__);
}

EXPORTED void *memalign(size_t alignment, size_t size) {
    return ledger_allocate(UNCOUNTED(NEXT(memalign)(alignment, size)), size, __func__);
}

EXPORTED void *valloc(size_t size) {
    return ledger_allocate(UNCOUNTED(NEXT(valloc)(size)), size, __func__);
}

EXPORTED void *pvalloc(size_t size) {
    return ledger_allocate(UNCOUNTED(NEXT(pvalloc)(size)), size, __func__);
}
