#include "profile/lock_labels.h"

#include "profile/demangle.h"

typedef struct {
    Span span;
    char *name;
} Variable;

struct LockLabels {
    Preloading *preloading;
    GHashTable *variables; /* by module: a sorted array of Variable */
    GHashTable *uses;      /* by label: how often it has been given */
    Profile *first_uses;
};

LockLabels *lock_labels_new(Preloading *preloading) {
    LockLabels *labels = g_new(LockLabels, 1);
    *labels = (LockLabels){preloading, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           profile_new("first uses", UNIT_NONE, 1)};
    return labels;
}

void lock_labels_free(LockLabels *labels) {
    g_hash_table_unref(labels->variables);
    g_hash_table_unref(labels->uses);
    profile_free(labels->first_uses);
    g_free(labels);
}

const char *lock_kind_name(const ArenaLock *lock) {
    static const char *const names[LOCK_KINDS] = {"mutex", "rwlock", "spinlock", "semaphore"};
    return names[lock->kind % LOCK_KINDS];
}

static void variable_clear(void *variable) {
    g_free(((Variable *)variable)->name);
}

static GArray *read_variables(const char *path) {
    GArray *variables = g_array_new(false, false, sizeof(Variable));
    g_array_set_clear_func(variables, variable_clear);
    g_autoptr(Image) image = path ? image_open(path) : NULL;
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; image && (section = elf_nextscn(image->elf, section));) {
        if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            const char *name = elf_strptr(image->elf, header.sh_link, symbol.st_name);
            if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || !symbol.st_size || !name)
                continue;
            Variable variable = {{symbol.st_value, symbol.st_value + symbol.st_size}, g_strdup(name)};
            g_array_append_val(variables, variable);
        }
    }
    g_array_sort(variables, span_compare);
    return variables;
}

static char *variable_label(LockLabels *labels, ArenaFrame place) {
    void *key = GUINT_TO_POINTER((unsigned)place.module);
    if (!g_hash_table_contains(labels->variables, key)) {
        g_autofree char *path = preloading_module_path(labels->preloading, place.module);
        g_hash_table_insert(labels->variables, key, read_variables(path));
    }
    const Variable *variable = spans_find(g_hash_table_lookup(labels->variables, key), place.offset);
    if (!variable)
        return NULL;
    g_autofree char *name = demangle(variable->name);
    uintmax_t offset = place.offset - variable->span.start;
    return offset ? g_strdup_printf("%s+%ju", name, offset) : g_steal_pointer(&name);
}

static char *first_use_label(LockLabels *labels, const ArenaLock *lock) {
    const ArenaStack *stack = &preloading_arena(labels->preloading)->stacks[lock->first_stack % ARENA_STACKS];
    uint32_t leaf = preloading_add_stack(labels->preloading, stack, labels->first_uses);
    const StackNode *nodes = labels->first_uses->nodes, *user = &nodes[nodes[leaf].parent];
    const Frame *frames = labels->first_uses->frames;
    while (user->parent != PROFILE_ROOT && frame_is_cxx_library(&frames[user->frame]))
        user = &nodes[user->parent];
    return g_strdup_printf("%s in %s", lock_kind_name(lock), frames[user->frame].name);
}

char *lock_label(LockLabels *labels, uint32_t entry) {
    if (!entry)
        return g_strdup("[other locks]");
    const ArenaLock *lock = &preloading_arena(labels->preloading)->locks[entry];
    g_autofree char *label = variable_label(labels, lock->variable) ?: first_use_label(labels, lock);
    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(labels->uses, label)) + 1;
    g_hash_table_insert(labels->uses, g_strdup(label), GUINT_TO_POINTER(uses));
    return uses > 1 ? g_strdup_printf("%s #%u", label, uses) : g_steal_pointer(&label);
}
