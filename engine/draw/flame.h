/* Flame graphs, as SVG that is complete without a script. templates/flame.js makes them zoom and search. */
#pragma once

#include "model/profile.h"

typedef struct {
    const Profile *profile;
    const Profile *base; /* or NULL: colour each frame by how its share changed from BASE */
    const char *focus;   /* or NULL: only stacks through this function (a name or a glob), from it upwards */
    bool reverse;        /* merge from the leaves instead of the roots */
    bool icicle;         /* hang from the top instead of rising from the bottom */
    bool absolute;       /* compare with BASE by weight instead of by share */
    const char *title;   /* for screen readers, and the heading of a saved file */
} Flame;

/* The script that brings every flame graph of a document to life. The caller frees it. */
char *flame_script(void);

/* Whether there is anything to draw: false if a profile is empty, or if no stack passes through the focus. */
bool flame_has_stacks(const Flame *flame, GError **error);
/* False if the profile and the base measure different things. */
bool flame_is_comparable(const Flame *flame, GError **error);

/* Appends to IN_PAGE an <svg> element, for a page that has flame.css and flame_script(); and to FILE a
 * document with its own style and script. Either may be NULL. Appends nothing unless both checks above hold.
 */
bool flame_draw(const Flame *flame, GString *in_page, GString *file, GError **error);
