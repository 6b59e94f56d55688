/* A process that uses 5 ms of CPU time and exits. */
#include <time.h>

static volatile long sink;

int main(void) {
    while (clock() < CLOCKS_PER_SEC / 200)
        for (long i = 0; i < 50000; i++)
            sink += i;
}
