/* Spends 60%, 30% and 10% of its time in strlen, under three callers. */
#include "burn.h"

#include <string.h>

static char letters[1 << 16];
static const char *volatile text = letters;
static volatile size_t length;

APART static void sixty(void) {
    REPEAT_FOR(300, 200) length = strlen(text);
}

APART static void thirty(void) {
    REPEAT_FOR(150, 200) length = strlen(text);
}

APART static void ten(void) {
    REPEAT_FOR(50, 200) length = strlen(text);
}

int main(void) {
    memset(letters, 'x', sizeof letters - 1);
    sixty();
    thirty();
    ten();
    return 0;
}
