/* Ranges of addresses, and sorted arrays of structures that begin with one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t start, end; /* END is the first address beyond */
} Span;

/* Orders by start, for g_array_sort. */
int span_compare(const void *left, const void *right);
/* How many of SPANS start at or below ADDRESS. */
unsigned spans_up_to(GArray *spans, uint64_t address);
/* The last element that starts at or below ADDRESS, if it holds ADDRESS; otherwise NULL. */
void *spans_find(GArray *spans, uint64_t address);
