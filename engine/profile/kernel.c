#include "profile/kernel.h"

#include "os/file.h"
#include "profile/span.h"

#include <pthread.h>
#include <string.h>

/* kallsyms gives no sizes. Farther from a symbol than this lies code that was loaded after it was read. */
enum { LONGEST_FUNCTION_BYTES = 128 << 10 };

typedef struct {
    Span span;
    const char *name;
} KernelSymbol;

static char *listing; /* holds the names */
static GArray *symbols;

/* "ffffffff81234560 t name.isra.0\t[module]"; the name is cut short in place. */
static void add_symbol(char *line) {
    uint64_t address = g_ascii_strtoull(line, &line, 16);
    if (!address || strlen(line) < 4 || !strchr("tTwW", line[1]))
        return;
    char *name = line + 3;
    name[strcspn(name, ".\t")] = '\0';
    KernelSymbol symbol = {{address, address + LONGEST_FUNCTION_BYTES}, name};
    g_array_append_val(symbols, symbol);
}

static void read_symbols(void) {
    symbols = g_array_new(false, false, sizeof(KernelSymbol));
    listing = file_read_kernel("/proc/kallsyms");
    for (char *rest = listing; rest;)
        add_symbol(strsep(&rest, "\n"));
    g_array_sort(symbols, span_compare);
}

void kernel_read_symbols(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_symbols);
}

const char *kernel_function(uint64_t address) {
    kernel_read_symbols();
    const KernelSymbol *symbol = spans_find(symbols, address);
    return symbol ? symbol->name : NULL;
}
