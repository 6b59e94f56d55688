#include "profile/binary.h"

#include "profile/demangle.h"

#include <unistd.h>

/* The dynamic loader starts with this much code at most, which has no call frame information. */
enum { START_UP_BYTES = 64 };
/* That of glibc's clone ends just before the system call, though it still holds for the parent after it. */
enum { CLONE_GAP_BYTES = 3 };

struct Binary {
    unsigned references;
    char *path, *debug_folder;
    Image *image, *debug_file;
    GHashTable *sites;

    Symbols *symbols; /* NULL until the tables are read */
    Dwarf *dwarf;
    Dwarf_CFI *exception_frames;
    Inlines *inlines;
};

static void site_free(void *data) {
    Site *site = data;
    rule_free(site->rule);
    g_free(site->function);
    g_strfreev(site->inlined);
    g_free(site->callee);
    g_free(site);
}

Binary *binary_new(Image *image, const char *path, const char *debug_folder) {
    Binary *binary = g_new0(Binary, 1);
    binary->references = 1;
    binary->path = g_strdup(path);
    binary->debug_folder = g_strdup(debug_folder);
    binary->image = image;
    binary->sites = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, site_free);
    return binary;
}

Binary *binary_ref(Binary *binary) {
    binary->references++;
    return binary;
}

bool binary_is_shared(const Binary *binary) {
    return binary->references > 1;
}

void binary_unref(Binary *binary) {
    if (--binary->references)
        return;
    g_hash_table_unref(binary->sites);
    g_clear_pointer(&binary->inlines, inlines_free);
    g_clear_pointer(&binary->symbols, symbols_free);
    dwarf_cfi_end(binary->exception_frames);
    dwarf_end(binary->dwarf);
    image_free(binary->debug_file);
    image_free(binary->image);
    g_free(binary->debug_folder);
    g_free(binary->path);
    g_free(binary);
}

/* Of a distribution's debug file only the symbols are read: libc's DWARF takes 40 ms to decompress. */
static void read_tables(Binary *binary) {
    Image *linked = image_linked_debug_file(binary->image, binary->path);
    binary->debug_file = linked ? linked : image_packaged_debug_file(binary->image, binary->debug_folder);
    binary->symbols = symbols_new(binary->image, binary->debug_file);
    binary->exception_frames = dwarf_getcfi_elf(binary->image->elf);
    binary->dwarf = dwarf_begin_elf((linked ? linked : binary->image)->elf, DWARF_C_READ, NULL);
    binary->inlines = inlines_new(binary->dwarf);
}

static Rule *find_rule(const Binary *binary, uint64_t address, const Symbol *symbol) {
    Rule *rule = rule_from_cfi(binary->exception_frames, address);
    if (!rule)
        rule = rule_from_cfi(dwarf_getcfi(binary->dwarf), address);
    if (rule)
        return rule;
    if (symbol && (symbol->kind == SYMBOL_STUB || symbol->span.start == address))
        return rule_at_entry();
    if (!symbol && address - binary->image->entry_point < START_UP_BYTES)
        return rule_outermost();
    return rule_from_cfi(binary->exception_frames, address - CLONE_GAP_BYTES) ?: rule_from_frame_pointer();
}

static void describe(Binary *binary, uint64_t address, Site *site) {
    if (!binary->symbols)
        read_tables(binary);
    site->symbol = symbols_find(binary->symbols, address);
    site->rule = find_rule(binary, address, site->symbol);
    site->inlined = inlines_at(binary->inlines, address);
    site->callee_symbol = symbols_callee(binary->symbols, address + 1);
    site->callee = site->callee_symbol ? demangle(site->callee_symbol) : NULL;
}

static char *bracketed_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return *name == '[' ? g_steal_pointer(&name) : g_strdup_printf("[%s]", name);
}

const Site *binary_site(Binary *binary, uint64_t offset) {
    Site *site = g_hash_table_lookup(binary->sites, &offset);
    if (site)
        return site;
    site = g_new(Site, 1);
    *site = (Site){.offset = offset, .binary = binary};
    site->address = binary->image ? image_address(binary->image, offset) : 0;
    if (site->address)
        describe(binary, site->address, site);
    else
        site->rule = rule_from_frame_pointer();
    site->function = site->symbol ? demangle(site->symbol->name) : bracketed_name(binary->path);
    g_hash_table_insert(binary->sites, &site->offset, site);
    return site;
}

char *binary_open_path(const Binary *binary) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), binary->image->fd);
}

Inlines *binary_inlines(const Binary *binary) {
    return binary->inlines;
}

bool site_is_callee(const Site *site, const Site *caller) {
    return site->symbol && (g_str_equal(site->function, caller->callee) ||
                            symbols_is_alias(site->binary->symbols, site->symbol, caller->callee_symbol));
}
