/* rehearse RULES TIMES: does the module's parsing, without the shop or the network. */
#include "json.h"
#include "offers.h"

#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: rehearse RULES TIMES");
    offers_init((int)strtol(argv[1], NULL, 10));
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        const char *text = offers_rules();
        json_free(json_parse(&text));
    }
}
