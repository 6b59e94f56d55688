/* While the subject runs, samples are only counted by site. Lines and machine code are looked up afterwards.
 */
#include "profile/hotspots.h"

#include "profile/disassembly.h"

#include <string.h>

enum { ABSENT = -1, MOST_SYMBOLS = 32 };

typedef struct {
    const Site *site; /* holds a reference to its binary */
    Hits hits;
} Spot;

struct Hotspots {
    GHashTable *functions; /* from a name to a table from Site to Spot */
};

static void spot_free(void *data) {
    Spot *spot = data;
    binary_unref(spot->site->binary);
    g_free(spot);
}

Hotspots *hotspots_new(const char *const *functions) {
    Hotspots *hotspots = g_new(Hotspots, 1);
    hotspots->functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    for (; *functions; functions++)
        g_hash_table_insert(hotspots->functions, g_strdup(*functions),
                            g_hash_table_new_full(NULL, NULL, NULL, spot_free));
    return hotspots;
}

void hotspots_free(Hotspots *hotspots) {
    g_hash_table_unref(hotspots->functions);
    g_free(hotspots);
}

/* The index of FUNCTION's innermost Level, in code of HOST into which INLINED were inlined; or ABSENT. */
static int level_of(const char *function, const char *host, char **inlined) {
    int level = g_str_equal(host, function) ? 0 : ABSENT;
    for (int i = 0; inlined && inlined[i]; i++)
        if (g_str_equal(inlined[i], function))
            level = i + 1;
    return level;
}

static bool is_in(const Site *site, const char *function) {
    return site->symbol && site->symbol->kind != SYMBOL_STUB &&
           level_of(function, site->function, site->inlined) != ABSENT;
}

static void hits_add(Hits *sum, Hits more) {
    sum->self += more.self;
    sum->total += more.total;
}

static void count_at(GHashTable *spots, const Site *site, Hits hits) {
    Spot *spot = g_hash_table_lookup(spots, site);
    if (!spot) {
        spot = g_new(Spot, 1);
        *spot = (Spot){.site = site};
        binary_ref(site->binary);
        g_hash_table_insert(spots, (Site *)site, spot);
    }
    hits_add(&spot->hits, hits);
}

void hotspots_count(Hotspots *hotspots, const Site *const *stack, size_t depth, double samples) {
    GHashTableIter functions;
    g_hash_table_iter_init(&functions, hotspots->functions);
    for (void *function, *spots; g_hash_table_iter_next(&functions, &function, &spots);) {
        size_t i = 0;
        while (i < depth && !is_in(stack[i], function))
            i++;
        if (i < depth)
            count_at(spots, stack[i], (Hits){i == 0 ? samples : 0, samples});
    }
}

/* Finds where FUNCTION stands at ADDRESS, in the symbol of HOST. False if that is another function's code. */
static bool locate(Annotation *annotation, const char *function, const Site *host, uint64_t address,
                   Level *found) {
    g_auto(GStrv) inlined = inlines_at(binary_inlines(host->binary), address);
    g_autoptr(GArray) levels = inlines_levels(binary_inlines(host->binary), address);
    for (unsigned i = 0; i < levels->len; i++)
        g_array_append_val(annotation->sources, g_array_index(levels, Level, i).declared);
    int level = level_of(function, host->function, inlined);
    *found = level != ABSENT && levels->len ? g_array_index(levels, Level, level) : (Level){0};
    return level != ABSENT;
}

static void add_line(Annotation *annotation, Level level, Hits hits) {
    if (level.at.line || hits.total)
        g_array_append_val(annotation->lines, ((HotLine){level.at, hits}));
    if (level.declared.line)
        g_array_append_val(annotation->lines, ((HotLine){.position = level.declared}));
}

/* The COUNT SPOTS lie in one symbol. */
static void add_instructions(Annotation *annotation, const char *function, Spot *const *spots, size_t count,
                             int64_t deadline_ns) {
    const Site *host = spots[0]->site;
    g_autofree char *path = binary_open_path(host->binary);
    g_autoptr(GArray) code = disassemble(path, NULL, host->symbol->span, deadline_ns, &annotation->trouble);
    for (size_t i = 0, next = 0; code && i < code->len; i++) {
        const Instruction *instruction = &g_array_index(code, Instruction, i);
        Hits hits = {0};
        while (next < count && spots[next]->site->address < instruction->span.end)
            hits_add(&hits, spots[next++]->hits);
        Level level;
        if (!locate(annotation, function, host, instruction->span.start, &level) && !hits.total)
            continue;
        add_line(annotation, level, (Hits){0});
        HotInstruction hot = {g_intern_string(host->symbol->name),
                              instruction->span.start - host->symbol->span.start,
                              g_strdup(instruction->label),
                              g_strdup(instruction->text),
                              level.at.line,
                              hits};
        g_array_append_val(annotation->instructions, hot);
    }
}

static int compare_spots(const void *left, const void *right) {
    const Site *a = (*(Spot *const *)left)->site, *b = (*(Spot *const *)right)->site;
    if (a->binary != b->binary)
        return (uintptr_t)a->binary < (uintptr_t)b->binary ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

static int compare_positions(const void *left, const void *right) {
    const Position *a = left, *b = right;
    return g_strcmp0(a->file, b->file) ?: a->line - b->line;
}

static void merge_lines(GArray *lines) {
    g_array_sort(lines, compare_positions);
    unsigned kept = 0;
    for (unsigned i = 0; i < lines->len; i++) {
        HotLine line = g_array_index(lines, HotLine, i);
        if (kept && compare_positions(&g_array_index(lines, HotLine, kept - 1), &line) == 0)
            hits_add(&g_array_index(lines, HotLine, kept - 1).hits, line.hits);
        else
            g_array_index(lines, HotLine, kept++) = line;
    }
    g_array_set_size(lines, kept);
}

static void hot_instruction_clear(void *data) {
    HotInstruction *instruction = data;
    g_free(instruction->label);
    g_free(instruction->text);
}

static Annotation *annotation_new(void) {
    Annotation *annotation = g_new(Annotation, 1);
    *annotation = (Annotation){.lines = g_array_new(false, false, sizeof(HotLine)),
                               .instructions = g_array_new(false, false, sizeof(HotInstruction)),
                               .sources = g_array_new(false, false, sizeof(Position))};
    g_array_set_clear_func(annotation->instructions, hot_instruction_clear);
    return annotation;
}

void annotation_free(Annotation *annotation) {
    g_array_unref(annotation->lines);
    g_array_unref(annotation->instructions);
    g_array_unref(annotation->sources);
    g_clear_error(&annotation->trouble);
    g_free(annotation);
}

Annotation *hotspots_annotate(const Hotspots *hotspots, const char *function, int64_t deadline_ns) {
    Annotation *annotation = annotation_new();
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, g_hash_table_lookup(hotspots->functions, function));
    for (Spot *spot; g_hash_table_iter_next(&iterator, NULL, (void **)&spot);) {
        g_ptr_array_add(sorted, spot);
        Level level;
        locate(annotation, function, spot->site, spot->site->address, &level);
        add_line(annotation, level, spot->hits);
    }
    g_ptr_array_sort(sorted, compare_spots);
    Spot *const *spots = (Spot **)sorted->pdata;
    for (size_t first = 0, end = 0, symbols = 0; first < sorted->len && !annotation->trouble; first = end) {
        while (end < sorted->len && spots[end]->site->symbol == spots[first]->site->symbol)
            end++;
        if (++symbols > MOST_SYMBOLS)
            fail(&annotation->trouble, "it was sampled within more than %d functions", MOST_SYMBOLS);
        else
            add_instructions(annotation, function, spots + first, end - first, deadline_ns);
    }
    merge_lines(annotation->lines);
    return annotation;
}
