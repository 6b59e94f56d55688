#include "site.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "usage: %s PAGES REQUESTS", argv[0]);
    build_site(atol(argv[1]));
    long requests = atol(argv[2]);
    Tally tally = serve(0, requests);
    printf("%ld of %ld routed right, digest %lx\n", tally.right, requests, tally.digest);
    return tally.right != requests;
}
