#include "profile/family.h"

#include "os/clock.h"

enum { MOST_DEPARTED = 256 };

struct Family {
    Catalog *catalog;
    GHashTable *members; /* by process id */
    GQueue departed; /* ids, oldest first: the kernel still works for a process after it reports the exit */
};

static void member_free(void *data) {
    Member *member = data;
    space_free(member->space);
    jit_map_free(member->jit);
    g_hash_table_unref(member->threads);
    g_free(member->unopened_maps);
    g_free(member->name);
    g_free(member);
}

Family *family_new(const char *debug_folder) {
    Family *family = g_new(Family, 1);
    *family = (Family){catalog_new(debug_folder), g_hash_table_new_full(NULL, NULL, NULL, member_free),
                       G_QUEUE_INIT};
    return family;
}

void family_free(Family *family) {
    g_hash_table_unref(family->members);
    g_queue_clear(&family->departed);
    catalog_free(family->catalog);
    g_free(family);
}

static Member *find_member(const Family *family, pid_t pid) {
    return g_hash_table_lookup(family->members, GINT_TO_POINTER(pid));
}

static Member *add_member(Family *family, pid_t pid, const char *name, Space *space, double age_s) {
    Member *member = g_new(Member, 1);
    *member = (Member){g_strdup(name), space, jit_map_new(pid, clock_date_s() - age_s),
                       .threads = g_hash_table_new(NULL, NULL)};
    g_hash_table_add(member->threads, GINT_TO_POINTER(pid));
    g_hash_table_insert(family->members, GINT_TO_POINTER(pid), member);
    return member;
}

/* Takes the name, threads and mappings of the running process PID from /proc, in place of what was known. */
static void family_adopt(Family *family, pid_t pid) {
    g_autofree char *name = process_file_read(pid, "comm");
    Member *member = add_member(family, pid, name ?: "[unknown]", space_new(), thread_age_s(pid));
    g_autoptr(GArray) threads = threads_of(pid);
    for (unsigned i = 0; i < threads->len; i++)
        g_hash_table_add(member->threads, GINT_TO_POINTER(g_array_index(threads, pid_t, i)));
    /* Once the first thread has ended, only the others show the mappings. */
    for (unsigned i = 0; i < threads->len && !member->unopened_maps; i++) {
        g_autofree char *maps = process_file_read(g_array_index(threads, pid_t, i), "maps");
        if (maps && *maps)
            member->unopened_maps = g_steal_pointer(&maps);
    }
}

/* Most of a system's processes sleep throughout, so their files are not opened beforehand. */
Member *family_member(Family *family, pid_t pid) {
    if (!find_member(family, pid))
        family_adopt(family, pid);
    Member *member = find_member(family, pid);
    g_autofree char *maps = g_steal_pointer(&member->unopened_maps);
    if (maps) {
        space_free(member->space);
        member->space = space_from_maps(family->catalog, pid, maps);
    }
    return member;
}

/* The first thread need not be the last to go. */
static void follow_exit(Family *family, const Event *event) {
    const Member *member = find_member(family, event->pid);
    if (!member || !g_hash_table_remove(member->threads, GINT_TO_POINTER(event->tid)) ||
        g_hash_table_size(member->threads))
        return;
    g_hash_table_remove_all(add_member(family, event->pid, member->name, space_new(), 0)->threads);
    g_queue_push_tail(&family->departed, GINT_TO_POINTER(event->pid));
    if (family->departed.length <= MOST_DEPARTED)
        return;
    void *oldest = g_queue_pop_head(&family->departed);
    member = g_hash_table_lookup(family->members, oldest);
    if (member && !g_hash_table_size(member->threads))
        g_hash_table_remove(family->members, oldest);
}

static void follow_fork(Family *family, const Event *event) {
    Member *parent = family_member(family, event->parent);
    if (event->pid == event->parent)
        g_hash_table_add(parent->threads, GINT_TO_POINTER(event->tid));
    else
        add_member(family, event->pid, parent->name, space_copy(parent->space),
                   clock_since_s((int64_t)event->time_ns));
}

void family_follow(Family *family, const Event *event) {
    switch (event->kind) {
    case EVENT_FOUND:
        family_adopt(family, event->pid);
        break;
    case EVENT_MAP:
        space_map(family_member(family, event->pid)->space, event->map.span, event->map.offset,
                  catalog_find(family->catalog, event->pid, &event->map.file));
        break;
    case EVENT_FORK:
        follow_fork(family, event);
        break;
    case EVENT_EXEC:
        add_member(family, event->pid, event->name, space_new(), clock_since_s((int64_t)event->time_ns));
        break;
    case EVENT_RENAME: {
        Member *member = family_member(family, event->pid);
        g_free(member->name);
        member->name = g_strdup(event->name);
        break;
    }
    case EVENT_EXIT:
        follow_exit(family, event);
        break;
    case EVENT_SAMPLE:
        break;
    }
}
