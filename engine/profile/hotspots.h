/* Where in a few chosen functions the samples fell, by source line and by instruction.
 *
 * A sample counts once for a function that is on its stack, at the innermost call of it. So the totals of its
 * lines add up to the function's, however it recurses. */
#pragma once

#include "base/error.h"
#include "profile/binary.h"

typedef struct {
    double self;  /* samples taken here, in code that was inlined here too */
    double total; /* those, and the samples in functions called from here */
} Hits;

typedef struct {
    Position position;
    Hits hits;
} HotLine;

typedef struct {
    const char *symbol; /* interned; the caller's, where the function was inlined */
    uint64_t offset;    /* from the start of SYMBOL */
    char *label, *text;
    int line; /* or 0 */
    Hits hits;
} HotInstruction;

typedef struct {
    GArray *lines; /* of HotLine, in order: its first, and all that have code. Empty if never sampled */
    GArray *instructions; /* of HotInstruction: all of it in each symbol where it was sampled */
    GArray *sources;      /* of Position: the first line of each function that has code in those symbols */
    GError *trouble;      /* why some or all instructions are missing, or NULL */
} Annotation;

void annotation_free(Annotation *annotation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotation, annotation_free)

typedef struct Hotspots Hotspots;

/* FUNCTIONS are named as in a profile's frames, and end with NULL. */
Hotspots *hotspots_new(const char *const *functions);
void hotspots_free(Hotspots *hotspots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hotspots, hotspots_free)

/* Counts SAMPLES whose STACK starts with the innermost site. */
void hotspots_count(Hotspots *hotspots, const Site *const *stack, size_t depth, double samples);
/* Of one of the functions, once sampling has ended. Runs objdump. */
Annotation *hotspots_annotate(const Hotspots *hotspots, const char *function, int64_t deadline_ns);
