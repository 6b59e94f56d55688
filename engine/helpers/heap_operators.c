/* mode=heap: C++'s new and delete, under their names in the Itanium ABI. The C++ library's own go through
 * malloc and free, but those of jemalloc and its like do not. So each is passed on, and its block is counted
 * here unless something beneath has counted one. No state is held meanwhile, since new may throw. */
#include "helpers/heap_ledger.h"

#include <dlfcn.h>
#include <stdlib.h>

/* A C program that loads a C++ plug-in has no operators in its global scope, where RTLD_NEXT looks. They are
 * then in the C++ library, or else linked into the CALLER. The handle stays open, to keep them loaded. */
static void *find_operator(const char *name, const void *caller) {
    ledger_pauses++;
    void *found = preload_next(name);
    Dl_info plugin = {0};
    if (!found)
        dladdr(caller, &plugin);
    const char *const homes[] = {"libstdc++.so.6", "libc++.so.1", plugin.dli_fname};
    for (size_t i = 0; !found && i < sizeof homes / sizeof *homes; i++) {
        void *home = homes[i] ? dlopen(homes[i], RTLD_LAZY | RTLD_NOLOAD) : NULL;
        found = home ? dlsym(home, name) : NULL;
    }
    ledger_pauses--;
    if (!found)
        abort();
    return found;
}

#define NEXT_OPERATOR(function, symbol)                                                                      \
    ({                                                                                                       \
        static void *_Atomic next;                                                                           \
        if (!next)                                                                                           \
            next = find_operator(symbol, __builtin_return_address(0));                                       \
        (__typeof__(&(function)))next;                                                                       \
    })

#define NEW(symbol, name, parameters, ...)                                                                   \
    EXPORTED void *operator##symbol parameters __asm__(#symbol);                                             \
    void *operator##symbol parameters {                                                                      \
        uint64_t before = ledger_allocations;                                                                \
        void *block = NEXT_OPERATOR(operator##symbol, #symbol)(__VA_ARGS__);                                 \
        return ledger_allocations == before ? ledger_allocate(block, size, name) : block;                    \
    }

#define DELETE(symbol, parameters, ...)                                                                      \
    EXPORTED void operator##symbol parameters __asm__(#symbol);                                              \
    void operator##symbol parameters {                                                                       \
        ledger_free(block);                                                                                  \
        NEXT_OPERATOR(operator##symbol, #symbol)(__VA_ARGS__);                                               \
    }

/* The prefixes are those of the operators for one object, or for an array. */
#define OPERATORS(create, destroy, name)                                                                     \
    NEW(create##m, name, (size_t size), size)                                                                \
    NEW(create##mRKSt9nothrow_t, name, (size_t size, void *tag), size, tag)                                  \
    NEW(create##mSt11align_val_t, name, (size_t size, size_t align), size, align)                            \
    NEW(create##mSt11align_val_tRKSt9nothrow_t, name, (size_t size, size_t align, void *tag), size, align,   \
        tag)                                                                                                 \
    DELETE(destroy##Pv, (void *block), block)                                                                \
    DELETE(destroy##Pvm, (void *block, size_t size), block, size)                                            \
    DELETE(destroy##PvRKSt9nothrow_t, (void *block, void *tag), block, tag)                                  \
    DELETE(destroy##PvSt11align_val_t, (void *block, size_t align), block, align)                            \
    DELETE(destroy##PvmSt11align_val_t, (void *block, size_t size, size_t align), block, size, align)        \
    DELETE(destroy##PvSt11align_val_tRKSt9nothrow_t, (void *block, size_t align, void *tag), block, align,   \
           tag)

OPERATORS(_Znw, _Zdl, "operator new")
OPERATORS(_Zna, _Zda, "operator new[]")
