/* Repeats a set of trials in interleaved rounds. */
#pragma once

#include "base/error.h"

typedef struct {
    size_t trials;
    size_t warmup; /* rounds that do not count */
    size_t runs;   /* rounds that count; 0 takes as many as fit the time budget */
    /* Runs one trial, and keeps its readings if COUNTS. */
    bool (*run)(size_t trial, bool counts, void *data, GError **error);
    void *data;
    void (*advance)(double fraction_done);
} Rounds;

bool rounds_run(const Rounds *rounds, GError **error);
