/* An instrument watches the runs of any block of trials, and adds to its value. A new one is one file that
 * defines an Instrument, and one row in instrument.c. */
#pragma once

#include "blocks/trials.h"

/* Every member but OPEN may be NULL. Warm-ups are not watched. */
typedef struct {
    /* Its state; or NULL if OUTCOME's options do not ask for it, and then nothing more is called. */
    void *(*open)(const Outcome *outcome, const Trials *trials);
    /* TRIAL's runs will be children of LAUNCHER, from now until it is called again. */
    void (*attach)(void *state, Trial *trial, pid_t launcher);
    void (*begin)(void *state, Trial *trial);
    /* May add to the trial's readings. */
    void (*end)(void *state, Trial *trial);
    /* May add fields or columns to VALUE, the block's table; or to DETAILS. Not called after a failure. */
    void (*store)(void *state, Value *value, Value *details);
    void (*free)(void *state);
    /* These two are called whatever the options. The first adds stand-ins to OUTCOME's value. */
    bool (*stand_in)(Outcome *outcome, GError **error);
    bool (*present)(const Outcome *outcome, Display *display, GError **error);
} Instrument;

/* Ends with NULL. */
extern const Instrument *const instruments[];
/* The options that ask for them. */
extern const Option instrument_options[];

bool instruments_stand_in(Outcome *outcome, GError **error);
bool instruments_present(const Outcome *outcome, Display *display, GError **error);
