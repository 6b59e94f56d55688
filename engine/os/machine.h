/* Facts about this machine that bear on its measurements. None identifies it or its user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Text is NULL, and a number NaN, where the machine does not say. */
typedef struct {
    char *processor, *architecture, *system, *kernel, *libc, *governor, *huge_pages;
    gboolean virtual;
    double memory_bytes, load_average;
    int cpus;
} Machine;

Machine machine_describe(void);
void machine_clear(Machine *machine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Machine, machine_clear)

/* The processors that this process may run on. */
int machine_cpus(void);

/* Tells other runs that this one is measuring, until the descriptor is closed, and says whether any of them
 * is. */
int machine_claim(bool *has_company);
