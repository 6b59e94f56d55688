/* Spends nearly all its time in the C library. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 2)
        errx(2, "usage: %s THOUSANDS", argv[0]);
    static char text[100000];
    memset(text, 'x', sizeof text - 1);
    /* Through a volatile pointer, the compiler cannot know that the length stays the same. */
    const char *volatile unknown = text;
    for (long left = 1000 * atol(argv[1]); left > 0; left--)
        if (strlen(unknown) != sizeof text - 1)
            return 1;
}
