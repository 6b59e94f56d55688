/* dwarf_getscopes walks a whole compilation unit for each address, and needs .debug_aranges, which clang
 * omits. So units are indexed here, and the functions of a unit when it is first asked about. */
#include "profile/inlines.h"

#include "profile/demangle.h"
#include "profile/span.h"

#include <dwarf.h>

enum { DEEPEST_NESTING = 256 };

typedef struct {
    Span span;
    Dwarf_Die entry;
} Scope;

struct Inlines {
    GArray *units;         /* of Scope */
    GHashTable *functions; /* from a unit's Dwarf_CU to its GArray of Scope */
};

static void add_ranges(GArray *scopes, Dwarf_Die *entry) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
        if (start && start < end) /* a linker leaves what it discarded at 0 */
            g_array_append_val(scopes, ((Scope){{start, end}, *entry}));
}

static void add_functions(GArray *scopes, Dwarf_Die *parent, int depth) {
    Dwarf_Die child;
    if (depth > DEEPEST_NESTING || dwarf_child(parent, &child) != 0)
        return;
    do {
        if (dwarf_tag(&child) == DW_TAG_subprogram)
            add_ranges(scopes, &child);
        add_functions(scopes, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

Inlines *inlines_new(Dwarf *dwarf) {
    Inlines *inlines = g_new(Inlines, 1);
    inlines->units = g_array_new(false, false, sizeof(Scope));
    inlines->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
        if (entry.addr)
            add_ranges(inlines->units, &entry);
    g_array_sort(inlines->units, span_compare);
    return inlines;
}

void inlines_free(Inlines *inlines) {
    g_array_unref(inlines->units);
    g_hash_table_unref(inlines->functions);
    g_free(inlines);
}

static GArray *functions_of(Inlines *inlines, Dwarf_Die *unit) {
    GArray *functions = g_hash_table_lookup(inlines->functions, unit->cu);
    if (!functions) {
        functions = g_array_new(false, false, sizeof(Scope));
        add_functions(functions, unit, 0);
        g_array_sort(functions, span_compare);
        g_hash_table_insert(inlines->functions, unit->cu, functions);
    }
    return functions;
}

/* Moves SCOPE to its child that holds ADDRESS, if it has one. */
static bool descend(Dwarf_Die *scope, uint64_t address) {
    if (dwarf_child(scope, scope) != 0)
        return false;
    while (dwarf_haspc(scope, address) <= 0)
        if (dwarf_siblingof(scope, scope) != 0)
            return false;
    return true;
}

/* Only a mangled name has the namespace and class in it. */
static const char *fullest_name(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    const char *linked = dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    bool mangled = linked && (g_str_has_prefix(linked, "_Z") || g_str_has_prefix(linked, "_R"));
    return mangled ? linked : dwarf_diename(function);
}

char **inlines_at(Inlines *inlines, uint64_t address) {
    Scope *unit = spans_find(inlines->units, address);
    const Scope *function = unit ? spans_find(functions_of(inlines, &unit->entry), address) : NULL;
    if (!function)
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (Dwarf_Die scope = function->entry; descend(&scope, address);) {
        const char *name = dwarf_tag(&scope) == DW_TAG_inlined_subroutine ? fullest_name(&scope) : NULL;
        if (name)
            g_ptr_array_add(names, demangle(name));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}
