/* Modes of profiling, and the one way to profile a command. A new mode is one file that defines a
 * ProfileMode, and one row in mode.c. What it shows beyond its flame graph is a row in blocks/profile_view.c.
 */
#pragma once

#include "profile/sampler.h"

typedef struct {
    const char *name, *summary;
    const char *const *options; /* those that it heeds, of the options that not all modes do; or NULL */

    /* Finds mistakes in SETTINGS, whatever the machine. Returns an empty profile, with a stand-in for each
     * field that FINISH will give it. */
    Value *(*plan)(const SamplerSettings *settings, GError **error);
    /* Returns the state that the other functions get. It may replace the command's *ENVIRONMENT, as
     * g_environ_setenv does. SETTINGS outlive the state. A failure here or in START means that this machine
     * cannot do it, and ERROR gives the remedy. */
    void *(*prepare)(const SamplerSettings *settings, char ***environment, GError **error);
    /* Attaches to PROCESS, which has not started yet. May be NULL. A mode that takes `pid` or `system` heeds
     * the target in its settings instead, and PROCESS may then be NULL. */
    bool (*start)(void *state, Process *process, GError **error);
    /* The profile, with its `method`. The command has ended, or is about to be killed. Fails, with the
     * remedy, if the command could not be seen. */
    Value *(*finish)(void *state, GError **error);
    void (*free)(void *state);
} ProfileMode;

/* These end with NULL, and the first is the default. */
extern const ProfileMode *const profile_modes[];
extern const char *const profile_mode_names[];

const ProfileMode *profile_mode_find(const char *name, GError **error);
/* Whether MODE heeds the option NAME. */
bool profile_mode_takes(const ProfileMode *mode, const char *name);

typedef struct {
    const ProfileMode *mode;
    SamplerSettings settings;
    Command command;   /* has no ARGV if the target in SETTINGS is only watched, */
    double duration_s; /* for this long at most, or until it ends or the task is stopped */
    int64_t deadline_ns;
    bool interrupt_stops; /* an interrupt gives the profile so far, and is no failure */
    void (*before_start)(Process *process, void *data); /* or NULL; so may PROCESS be */
    void (*after_end)(void *data);                      /* or NULL; called if BEFORE_START's time came */
    void *data;
} ProfileJob;

typedef struct {
    bool refused; /* the failure is the machine's, which cannot see this command in this mode */
    bool stopped; /* its task (os/task.h) or an interrupt stopped it, so EXIT has only its wall time */
    Exit exit;    /* has only the wall time, too, without a command */
} ProfileEnd;

/* Runs JOB's command and returns its profile, whatever its status. */
Value *profile_command(const ProfileJob *job, ProfileEnd *end, GError **error);
