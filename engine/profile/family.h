/* The processes under observation, as they stood at the last event. */
#pragma once

#include "profile/events.h"
#include "profile/jit.h"
#include "profile/space.h"

typedef struct {
    char *name;
    Space *space;
    JitMap *jit;
    GHashTable *threads; /* private: their ids */
    char *unopened_maps; /* private: /proc/PID/maps, until SPACE is first needed */
} Member;

typedef struct Family Family;

/* DEBUG_FOLDER is as for catalog_new. */
Family *family_new(const char *debug_folder);
void family_free(Family *family);

/* Takes note of EVENT. Events must come in the order of time. */
void family_follow(Family *family, const Event *event);
/* Valid until the next event. A process whose birth was missed is adopted; if it is gone by then, it is
 * "[unknown]" and has no code. */
Member *family_member(Family *family, pid_t pid);
