/* How much of the machine other programs use while the engine measures. */
#pragma once

/* Processor time so far. The engine's own includes that of the processes that it started. */
typedef struct {
    double busy_s, idle_s, own_s;
    double clock_s;
} Contention;

Contention contention_now(void);
/* The share of all processors that others used, or NaN if the time between is too short to tell. */
double contention_between(Contention before, Contention after);
/* The share of the time between that others may have taken from the engine's own work: from 0 to below 1. */
double contention_loss(Contention before, Contention after);
