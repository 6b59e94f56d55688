/* dwarf_getscopes walks a whole compilation unit for each address, and needs .debug_aranges, which clang
 * omits. So units are indexed here, and the functions of a unit when it is first asked about. */
#include "profile/inlines.h"

#include "os/path.h"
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

/* Enters CONTENT at each range of ENTRY. */
static void add_ranges(GArray *scopes, Dwarf_Die *entry, const Dwarf_Die *content) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
        if (start && start < end) /* a linker leaves what it discarded at 0 */
            g_array_append_val(scopes, ((Scope){{start, end}, *content}));
}

static void add_functions(GArray *scopes, Dwarf_Die *parent, int depth) {
    Dwarf_Die child;
    if (depth > DEEPEST_NESTING || dwarf_child(parent, &child) != 0)
        return;
    do {
        if (dwarf_tag(&child) == DW_TAG_subprogram)
            add_ranges(scopes, &child, &child);
        add_functions(scopes, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

Inlines *inlines_new(Dwarf *dwarf) {
    Inlines *inlines = g_new(Inlines, 1);
    inlines->units = g_array_new(false, false, sizeof(Scope));
    inlines->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Dwarf_Die entry, split; /* with -gsplit-dwarf, the functions are in a .dwo file */
    uint8_t type;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, &type, &entry, &split) == 0;)
        if (entry.addr)
            add_ranges(inlines->units, &entry, type == DW_UT_skeleton && split.addr ? &split : &entry);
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

static const Scope *function_at(Inlines *inlines, uint64_t address) {
    Scope *unit = spans_find(inlines->units, address);
    return unit ? spans_find(functions_of(inlines, &unit->entry), address) : NULL;
}

/* NULL unless SCOPE is the body of an inlined function. */
static const char *inlined_name(Dwarf_Die *scope) {
    return dwarf_tag(scope) == DW_TAG_inlined_subroutine ? fullest_name(scope) : NULL;
}

char **inlines_at(Inlines *inlines, uint64_t address) {
    const Scope *function = function_at(inlines, address);
    if (!function)
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (Dwarf_Die scope = function->entry; descend(&scope, address);) {
        const char *name = inlined_name(&scope);
        if (name)
            g_ptr_array_add(names, demangle(name));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static Position position_in(Dwarf_Die *unit, const char *file, int line) {
    if (!file || line <= 0)
        return (Position){0};
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path = path_from(folder ? folder : ".", file);
    return (Position){g_intern_string(path), line};
}

/* A file's number counts within the unit that holds the attribute, which after link-time optimization is not
 * always ENTRY's. */
static Position position_of(Dwarf_Die *entry, unsigned file_attribute, unsigned line_attribute) {
    Dwarf_Attribute attribute;
    Dwarf_Word line, file;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, line_attribute, &attribute), &line) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(entry, file_attribute, &attribute), &file) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (Position){0};
    return position_in(&unit, dwarf_filesrc(files, file, NULL, NULL), (int)line);
}

static Position running_line(Dwarf_Die *entry, uint64_t address) {
    Dwarf_Die unit;
    Dwarf_Line *row = dwarf_getsrc_die(dwarf_diecu(entry, &unit, NULL, NULL), address);
    int line;
    return dwarf_lineno(row, &line) == 0 ? position_in(&unit, dwarf_linesrc(row, NULL, NULL), line)
                                         : (Position){0};
}

GArray *inlines_levels(Inlines *inlines, uint64_t address) {
    GArray *levels = g_array_new(false, false, sizeof(Level));
    const Scope *function = function_at(inlines, address);
    if (!function)
        return levels;
    Dwarf_Die scope = function->entry;
    Position innermost = running_line(&scope, address);
    Level level = {.declared = position_of(&scope, DW_AT_decl_file, DW_AT_decl_line)};
    while (descend(&scope, address)) {
        if (!inlined_name(&scope))
            continue;
        level.at = position_of(&scope, DW_AT_call_file, DW_AT_call_line);
        g_array_append_val(levels, level);
        level.declared = position_of(&scope, DW_AT_decl_file, DW_AT_decl_line);
    }
    level.at = innermost;
    return g_array_append_val(levels, level);
}
