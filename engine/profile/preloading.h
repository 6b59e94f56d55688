/* The engine's side of a preload library: it gets the library into a command, and names the stacks that the
 * command's processes left in the arena. A subject can scribble on the arena, so no index in it is trusted.
 */
#pragma once

#include "base/error.h"
#include "helpers/arena.h"
#include "model/profile.h"
#include "profile/binary.h"

typedef struct Preloading Preloading;

/* Changes *ENVIRONMENT so that a command loads the helper LIBRARY. DEBUG_FOLDER is as for catalog_new. */
Preloading *preloading_new(const char *library, const char *debug_folder, char ***environment,
                           GError **error);
/* Takes a Preloading; the type suits a ProfileMode. */
void preloading_free(void *state);

Arena *preloading_arena(const Preloading *preloading);
/* Fails, with the remedy, if no process loaded the library. */
bool preloading_check(const Preloading *preloading, GError **error);

/* Steps through the stacks that were counted: *CURSOR starts at 0, and NULL is the end. */
const ArenaStack *preloading_next_stack(const Preloading *preloading, uint32_t *cursor);
/* Fills SITES from the innermost, and returns how many there are. */
size_t preloading_sites(Preloading *preloading, const ArenaStack *stack, const Site *sites[ARENA_DEPTH]);
/* Adds STACK to PROFILE above a frame for its process, and returns its top node without giving it weight. */
uint32_t preloading_add_stack(Preloading *preloading, const ArenaStack *stack, Profile *profile);
/* The path of MODULE, or NULL unless the file there is still the one that was mapped. */
char *preloading_module_path(const Preloading *preloading, uint32_t module);

/* Gives VALUE the fields `lost` and `unseen`; stand-ins, if PRELOADING is NULL. */
void preloading_set_gaps(const Preloading *preloading, Value *value);

/* Whether FRAME is one of the wrappers through which C++ allocates and locks, and so says nothing of who did.
 */
bool frame_is_cxx_library(const Frame *frame);
