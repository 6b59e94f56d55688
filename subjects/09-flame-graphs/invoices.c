/* invoices COUNT: prices, checks, renders and saves COUNT invoices, and prints a digest of them all. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each step keeps a frame of its own. */
#define STEP __attribute__((noinline)) static

#ifndef CHECKS
#define CHECKS 1
#endif

enum { REPLY_US = 4000, TAX_ROUNDS = 900000, CHECK_ROUNDS = 300000, LINES = 100, LINE_BYTES = 1024 };

static void require(int truth, const char *what) {
    if (!truth) {
        perror(what);
        exit(1);
    }
}

/* Stands for arithmetic: Marsaglia's xorshift, in which each round needs the one before. */
__attribute__((always_inline)) static inline uint64_t scramble(uint64_t state, int rounds) {
    for (int i = 0; i < rounds; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
    }
    return state;
}

/* Stands for a database on another machine, which is slow to answer and costs us no CPU time. */
STEP void price_server(int link) {
    for (uint64_t item; read(link, &item, sizeof item) == sizeof item;) {
        usleep(REPLY_US);
        item = item * 100 + 99;
        require(write(link, &item, sizeof item) == sizeof item, "replying");
    }
}

STEP uint64_t fetch_price(int link, uint64_t item) {
    uint64_t price = 0;
    require(write(link, &item, sizeof item) == sizeof item, "asking for a price");
    require(read(link, &price, sizeof price) == sizeof price, "reading a price");
    return price;
}

STEP uint64_t compute_tax(uint64_t price) {
    return scramble(price, TAX_ROUNDS) % 100;
}

STEP void validate(uint64_t total) {
    for (int i = 0; i < CHECKS; i++)
        require(scramble(total + i, CHECK_ROUNDS) != 0, "validating");
}

/* Makes a new, longer copy of the page for each line. */
STEP char *render(uint64_t total) {
    char *page = NULL;
    for (size_t line = 0; line < LINES; line++) {
        char *longer = malloc((line + 1) * LINE_BYTES);
        require(longer != NULL, "rendering");
        if (page)
            memcpy(longer, page, line * LINE_BYTES);
        memset(longer + line * LINE_BYTES, 'a' + (int)((total + line) % 26), LINE_BYTES);
        free(page);
        page = longer;
    }
    return page;
}

STEP void save(int file, const char *page) {
    require(pwrite(file, page, LINE_BYTES, 0) == LINE_BYTES && fdatasync(file) == 0, "saving");
}

STEP uint64_t make_invoices(int link, uint64_t count) {
    int file = open("invoice.txt", O_WRONLY | O_CREAT, 0600);
    require(file >= 0, "invoice.txt");
    uint64_t digest = 0;
    for (uint64_t item = 0; item < count; item++) {
        uint64_t price = fetch_price(link, item), total = price + compute_tax(price);
        validate(total);
        char *page = render(total);
        save(file, page);
        digest = digest * 31 + total + (unsigned char)page[LINES * LINE_BYTES - 1];
        free(page);
    }
    close(file);
    return digest;
}

int main(int argc, char **argv) {
    int links[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, links) == 0, "socketpair");
    pid_t server = fork();
    require(server >= 0, "fork");
    close(links[server == 0 ? 0 : 1]);
    if (server == 0) {
        price_server(links[1]);
        return 0;
    }
    uint64_t digest = make_invoices(links[0], argc > 1 ? strtoull(argv[1], NULL, 10) : 1);
    close(links[0]);
    wait(NULL);
    printf("digest %016llx\n", (unsigned long long)digest);
    return 0;
}
