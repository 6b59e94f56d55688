/* access_log BYTES: prints about that much of nginx's combined log, with request and upstream times. A
 * thousand requests come each second and take each of 0 to 999 ms once, so a minute's rate and p99 are known.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PER_SECOND = 1000, START_S = 1772366400 };

static int print_request(const char *stamp, unsigned long n) {
    static const char *const agents[] = {
        "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", "curl/8.5.0",
        "okhttp/4.12.0"};
    unsigned long mixed = n * 2654435761UL >> 8, took_ms = n * 7919 % PER_SECOND;
    return printf("198.51.%lu.%lu - - [%s] \"GET /api/items/%lu?page=%lu HTTP/1.1\" %d %lu "
                  "\"https://shop.example/\" \"%s\" 0.%03lu 0.%03lu\n",
                  mixed % 251, mixed % 241, stamp, mixed % 50000, mixed % 9, mixed % 100 ? 200 : 502,
                  mixed % 20000, agents[mixed % 3], took_ms, took_ms * 9 / 10);
}

int main(int argc, char **argv) {
    double left_bytes = argc > 1 ? strtod(argv[1], NULL) : 0;
    unsigned long n = 0;
    for (time_t now = START_S; left_bytes > 0 || now % 60; now++) {
        char stamp[32];
        strftime(stamp, sizeof stamp, "%d/%b/%Y:%H:%M:%S +0000", gmtime(&now));
        for (int i = 0; i < PER_SECOND; i++)
            left_bytes -= print_request(stamp, n++);
    }
    return fflush(stdout) != 0;
}
