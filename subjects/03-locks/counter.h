/* One count that many threads add to, kept in several ways. */
#pragma once

enum { MOST_THREADS = 64 };

typedef struct {
    int thread;
    unsigned key;     /* of the item that is asked for */
    const void *item; /* from malloc */
} Request;

typedef struct {
    const char *name;
    void (*add)(Request request); /* adds 1 */
} Design;

/* Ends with a design that has no name. */
extern const Design designs[];

void counter_init(void);
/* Call it when no thread is adding. */
long counter_total(void);
