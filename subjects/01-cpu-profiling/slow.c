#include "site.h"

#include <string.h>

static const char *urls[MOST_PAGES];
static int count;

void add_route(const char *url) {
    urls[count++] = url;
}

int find_route(const char *url) {
    size_t length = strlen(url);
    for (int i = 0; i < count; i++)
        if (strlen(urls[i]) == length && memcmp(urls[i], url, length) == 0)
            return i;
    return -1;
}
