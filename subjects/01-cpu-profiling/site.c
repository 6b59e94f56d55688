#include "site.h"

#include <err.h>
#include <stdint.h>
#include <stdio.h>

enum { LONGEST_URL = 200, BODY_BYTES = 256 };

typedef struct {
    char url[LONGEST_URL];
    char body[BODY_BYTES];
} Page;

static Page pages[MOST_PAGES];
static long page_count;

void build_site(long count) {
    if (count < 1 || count > MOST_PAGES)
        errx(2, "a site has from 1 to %d pages", MOST_PAGES);
    page_count = count;
    for (int i = 0; i < count; i++) {
        int digits = 8 + i * 37 % 151; /* so that URLs differ in length, as real ones do */
        snprintf(pages[i].url, LONGEST_URL, "/articles/%d/%0*d", i, digits, i);
        snprintf(pages[i].body, BODY_BYTES, "<h1>Article %d</h1>", i);
        add_route(pages[i].url);
    }
}

/* FNV-1a, such as a server might send as the page's ETag. */
static uint32_t checksum(const Page *page) {
    uint32_t hash = 2166136261U;
    for (int i = 0; i < BODY_BYTES; i++)
        hash = (hash ^ (unsigned char)page->body[i]) * 16777619U;
    return hash;
}

Tally serve(long first, long end) {
    Tally tally = {0};
    for (long request = first; request < end; request++) {
        long wanted = request % page_count;
        int found = find_route(pages[wanted].url);
        tally.right += found == wanted;
        if (found >= 0)
            tally.digest += checksum(&pages[found]);
    }
    return tally;
}
