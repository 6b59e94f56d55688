/* The processes under observation, as they stood at the last event. */
#pragma once

#include "profile/events.h"
#include "profile/space.h"

typedef struct {
    char *name;
    Space *space;
    int thread_count;
} Member;

typedef struct Family Family;

/* DEBUG_FOLDER is as for catalog_new. */
Family *family_new(const char *debug_folder);
void family_free(Family *family);

/* Takes note of EVENT. Events must come in the order of time. */
void family_follow(Family *family, const Event *event);
/* Valid until the next event. A process whose birth was missed is "[unknown]" and has no code. */
Member *family_member(Family *family, pid_t pid);
