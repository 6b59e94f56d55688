#include "profile/span.h"

static Span *span_at(GArray *spans, size_t index) {
    return (void *)(spans->data + index * g_array_get_element_size(spans));
}

int span_compare(const void *left, const void *right) {
    const Span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

unsigned spans_up_to(GArray *spans, uint64_t address) {
    unsigned low = 0, high = spans->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (span_at(spans, middle)->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *spans_find(GArray *spans, uint64_t address) {
    unsigned count = spans_up_to(spans, address);
    return count && address < span_at(spans, count - 1)->end ? span_at(spans, count - 1) : NULL;
}
