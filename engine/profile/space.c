#include "profile/space.h"

#include <string.h>

typedef struct {
    Span span;
    uint64_t base; /* the address that the start of the file would have */
    Binary *binary;
} Mapping;

struct Space {
    GArray *mappings; /* sorted, and none overlaps another */
};

static void mapping_clear(void *mapping) {
    binary_unref(((Mapping *)mapping)->binary);
}

Space *space_new(void) {
    Space *space = g_new(Space, 1);
    space->mappings = g_array_new(false, false, sizeof(Mapping));
    g_array_set_clear_func(space->mappings, mapping_clear);
    return space;
}

Space *space_copy(const Space *space) {
    Space *copy = space_new();
    g_array_append_vals(copy->mappings, space->mappings->data, space->mappings->len);
    for (unsigned i = 0; i < copy->mappings->len; i++)
        binary_ref(g_array_index(copy->mappings, Mapping, i).binary);
    return copy;
}

void space_free(Space *space) {
    g_array_unref(space->mappings);
    g_free(space);
}

/* Makes sure that no mapping crosses ADDRESS, and returns how many lie below it. */
static unsigned split_at(Space *space, uint64_t address) {
    unsigned below = address ? spans_up_to(space->mappings, address - 1) : 0;
    Mapping *crossing = spans_find(space->mappings, address);
    if (crossing && crossing->span.start < address) {
        Mapping upper = {{address, crossing->span.end}, crossing->base, binary_ref(crossing->binary)};
        crossing->span.end = address;
        g_array_insert_val(space->mappings, below, upper);
    }
    return below;
}

void space_map(Space *space, Span span, uint64_t offset, Binary *binary) {
    unsigned first = split_at(space, span.start), beyond = split_at(space, span.end);
    if (beyond > first)
        g_array_remove_range(space->mappings, first, beyond - first);
    Mapping mapping = {span, span.start - offset, binary};
    g_array_insert_val(space->mappings, first, mapping);
}

const Site *space_site(const Space *space, uint64_t address) {
    const Mapping *mapping = spans_find(space->mappings, address);
    return mapping ? binary_site(mapping->binary, address - mapping->base) : NULL;
}

/* "55d0c0a00000-55d0c0a02000 r-xp 00001000 fe:01 1234   /usr/bin/true" */
static void map_line(Catalog *catalog, pid_t pid, Space *space, char *line) {
    Span span = {.start = g_ascii_strtoull(strsep(&line, "-"), NULL, 16)};
    char *words[5];
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (!(words[i] = strsep(&line, " ")))
            return;
    if (!strchr(words[1], 'x'))
        return;
    span.end = g_ascii_strtoull(words[0], NULL, 16);
    if (line && g_str_has_suffix(line, " (deleted)"))
        *strrchr(line, ' ') = '\0';
    MappedFile file = {line && *g_strchug(line) ? line : "//anon",
                       .inode = g_ascii_strtoull(words[4], NULL, 10)};
    space_map(space, span, g_ascii_strtoull(words[2], NULL, 16), catalog_find(catalog, pid, &file));
}

Space *space_from_maps(Catalog *catalog, pid_t pid, const char *maps) {
    Space *space = space_new();
    g_autofree char *copy = g_strdup(maps);
    for (char *rest = copy; rest;)
        map_line(catalog, pid, space, strsep(&rest, "\n"));
    return space;
}
