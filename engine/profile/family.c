#include "profile/family.h"

struct Family {
    Catalog *catalog;
    GHashTable *members; /* by process id */
};

static void member_free(void *data) {
    Member *member = data;
    space_free(member->space);
    g_free(member->name);
    g_free(member);
}

Family *family_new(const char *debug_folder) {
    Family *family = g_new(Family, 1);
    *family = (Family){catalog_new(debug_folder), g_hash_table_new_full(NULL, NULL, NULL, member_free)};
    return family;
}

void family_free(Family *family) {
    g_hash_table_unref(family->members);
    catalog_free(family->catalog);
    g_free(family);
}

static Member *add_member(Family *family, pid_t pid, const char *name, Space *space) {
    Member *member = g_new(Member, 1);
    *member = (Member){g_strdup(name), space, .thread_count = 1};
    g_hash_table_insert(family->members, GINT_TO_POINTER(pid), member);
    return member;
}

Member *family_member(Family *family, pid_t pid) {
    Member *member = g_hash_table_lookup(family->members, GINT_TO_POINTER(pid));
    return member ? member : add_member(family, pid, "[unknown]", space_new());
}

void family_follow(Family *family, const Event *event) {
    Member *member = family_member(family, event->kind == EVENT_FORK ? event->parent : event->pid);
    switch (event->kind) {
    case EVENT_MAP:
        space_map(member->space, event->map.span, event->map.offset,
                  catalog_find(family->catalog, event->pid, &event->map.file));
        break;
    case EVENT_FORK:
        if (event->pid == event->parent)
            member->thread_count++;
        else
            add_member(family, event->pid, member->name, space_copy(member->space));
        break;
    case EVENT_EXEC:
        add_member(family, event->pid, event->name, space_new());
        break;
    case EVENT_RENAME:
        g_free(member->name);
        member->name = g_strdup(event->name);
        break;
    case EVENT_EXIT: /* the first thread need not be the last to go */
        if (--member->thread_count == 0)
            g_hash_table_remove(family->members, GINT_TO_POINTER(event->pid));
        break;
    case EVENT_SAMPLE:
        break;
    }
}
