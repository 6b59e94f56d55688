/* Symbol tables leave out two things that a profile of C needs. A PLT stub has no symbol, so it is named
 * after the relocation of the slot that it jumps through. And the exported `strlen` is only a resolver; the
 * versions that do the work are nameless in a stripped libc, so they are found as the addresses that the
 * resolver chooses from, and named after it. */
#include "profile/symbols.h"

#include <string.h>

enum { LONGEST_RESOLVER_BYTES = 2048 };

typedef struct {
    Span first_byte;
    const char *name;
} Slot;

struct Symbols {
    Image *image;
    GArray *functions; /* of Symbol; the best name for an address comes last */
    GArray *slots;     /* of Slot: the global offset table */
};

typedef void SectionReader(Symbols *symbols, Elf *elf, const GElf_Shdr *header, Elf_Scn *section);

static void read_sections(Symbols *symbols, Elf *elf, SectionReader *reader) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header))
            reader(symbols, elf, &header, section);
}

/* malloc rather than __libc_malloc, strchr rather than the weak index, free rather than cfree. */
static unsigned obscurity(const char *name, unsigned binding) {
    unsigned privacy = binding == STB_GLOBAL ? 0 : binding == STB_WEAK ? 1 : 2;
    return MIN(strspn(name, "_"), 3) << 16 | privacy << 8 | strnlen(name, 255);
}

static int compare_symbols(const void *left, const void *right) {
    const Symbol *a = left, *b = right;
    if (a->span.start != b->span.start)
        return span_compare(a, b);
    return a->obscurity != b->obscurity ? (int)b->obscurity - (int)a->obscurity : strcmp(b->name, a->name);
}

static void read_functions(Symbols *symbols, Elf *elf, const GElf_Shdr *header, Elf_Scn *section) {
    if (header->sh_type != SHT_SYMTAB && header->sh_type != SHT_DYNSYM)
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        unsigned type = GELF_ST_TYPE(entry.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || entry.st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_strptr(elf, header->sh_link, entry.st_name);
        uint64_t bytes = entry.st_size ? entry.st_size : image_function_bytes(symbols->image, entry.st_value);
        if (!name || !*name || !bytes)
            continue;
        Symbol symbol = {{entry.st_value, entry.st_value + bytes},
                         name,
                         type == STT_FUNC ? SYMBOL_FUNCTION : SYMBOL_RESOLVER,
                         obscurity(name, GELF_ST_BIND(entry.st_info))};
        g_array_append_val(symbols->functions, symbol);
    }
}

static const Symbol *function_starting_at(const Symbols *symbols, uint64_t address) {
    const Symbol *symbol = symbols_find(symbols, address);
    return symbol && symbol->span.start == address ? symbol : NULL;
}

static const char *relocated_name(const Symbols *symbols, const GElf_Shdr *header, const GElf_Rela *entry) {
    if (GELF_R_TYPE(entry->r_info) == architecture.indirect_relocation) {
        const Symbol *resolver = function_starting_at(symbols, entry->r_addend);
        return resolver ? resolver->name : NULL;
    }
    Elf *elf = symbols->image->elf;
    Elf_Scn *table = elf_getscn(elf, header->sh_link);
    GElf_Shdr table_header;
    GElf_Sym symbol;
    if (!GELF_R_SYM(entry->r_info) || !gelf_getshdr(table, &table_header) ||
        !gelf_getsym(elf_getdata(table, NULL), GELF_R_SYM(entry->r_info), &symbol))
        return NULL;
    return elf_strptr(elf, table_header.sh_link, symbol.st_name);
}

static void read_slots(Symbols *symbols, G_GNUC_UNUSED Elf *elf, const GElf_Shdr *header, Elf_Scn *section) {
    if (header->sh_type != SHT_RELA || !(header->sh_flags & SHF_ALLOC))
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        Slot slot = {{entry.r_offset, entry.r_offset + 1}, relocated_name(symbols, header, &entry)};
        if (slot.name && *slot.name)
            g_array_append_val(symbols->slots, slot);
    }
}

static const char *slot_name(const Symbols *symbols, uint64_t address) {
    const Slot *slot = spans_find(symbols->slots, address);
    return slot ? slot->name : NULL;
}

static void read_stubs(Symbols *symbols, Elf *elf, const GElf_Shdr *header, Elf_Scn *section) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    const char *title = elf_strptr(elf, names, header->sh_name);
    if (!title || !(g_str_has_prefix(title, ".plt") || g_str_equal(title, ".iplt")))
        return;
    const Elf_Data *data = elf_getdata(section, NULL);
    for (size_t at = 0; data && data->d_buf && at + STUB_ALIGNMENT <= data->d_size; at += STUB_ALIGNMENT) {
        Code code = {(uint8_t *)data->d_buf + at, MIN(data->d_size - at, STUB_BYTES), header->sh_addr + at};
        Symbol stub = {.span = {code.address, code.address + code.length},
                       .name = slot_name(symbols, arch_stub_slot(code)),
                       .kind = SYMBOL_STUB};
        if (stub.name)
            g_array_append_val(symbols->functions, stub);
    }
}

static void find_versions(const Symbols *symbols, const Symbol *resolver, GArray *versions) {
    uint8_t buffer[LONGEST_RESOLVER_BYTES];
    size_t length = MIN(resolver->span.end - resolver->span.start, sizeof buffer);
    g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(uint64_t));
    arch_addresses_taken(image_read(symbols->image, resolver->span.start, buffer, length), addresses);
    for (unsigned i = 0; i < addresses->len; i++) {
        uint64_t start = g_array_index(addresses, uint64_t, i);
        const Symbol *known = function_starting_at(symbols, start);
        uint64_t end = known ? known->span.end : start + image_function_bytes(symbols->image, start);
        Symbol version = {{start, end}, resolver->name, SYMBOL_FUNCTION, resolver->obscurity};
        if (end > start)
            g_array_append_val(versions, version);
    }
}

Symbols *symbols_new(Image *image, Image *debug_file) {
    Symbols *symbols = g_new(Symbols, 1);
    GArray *functions = g_array_new(false, false, sizeof(Symbol));
    *symbols = (Symbols){image, functions, g_array_new(false, false, sizeof(Slot))};
    read_sections(symbols, image->elf, read_functions);
    if (debug_file)
        read_sections(symbols, debug_file->elf, read_functions);
    g_array_sort(functions, compare_symbols);

    read_sections(symbols, image->elf, read_slots);
    g_array_sort(symbols->slots, span_compare);
    g_autoptr(GArray) versions = g_array_new(false, false, sizeof(Symbol));
    for (unsigned i = 0; i < functions->len; i++)
        if (g_array_index(functions, Symbol, i).kind == SYMBOL_RESOLVER)
            find_versions(symbols, &g_array_index(functions, Symbol, i), versions);
    g_array_append_vals(functions, versions->data, versions->len);
    read_sections(symbols, image->elf, read_stubs);
    g_array_sort(functions, compare_symbols);
    return symbols;
}

void symbols_free(Symbols *symbols) {
    g_array_unref(symbols->functions);
    g_array_unref(symbols->slots);
    g_free(symbols);
}

const Symbol *symbols_find(const Symbols *symbols, uint64_t address) {
    return spans_find(symbols->functions, address);
}

bool symbols_is_alias(const Symbols *symbols, const Symbol *symbol, const char *name) {
    const Symbol *all = &g_array_index(symbols->functions, Symbol, 0);
    for (ptrdiff_t i = symbol - all; i >= 0 && all[i].span.start == symbol->span.start; i--)
        if (g_str_equal(all[i].name, name))
            return true;
    return false;
}

const char *symbols_callee(const Symbols *symbols, uint64_t return_address) {
    uint8_t buffer[LONGEST_CALL_BYTES];
    Code code = image_read(symbols->image, return_address - sizeof buffer, buffer, sizeof buffer);
    uint64_t target = 0;
    CallKind kind = code.length ? arch_call_target(code, &target) : CALL_UNKNOWN;
    if (kind == CALL_THROUGH_SLOT)
        return slot_name(symbols, target);
    const Symbol *function = kind == CALL_DIRECT ? function_starting_at(symbols, target) : NULL;
    return function ? function->name : NULL;
}
