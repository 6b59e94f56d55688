/* Counting sightings would go wrong on a busy machine, where the looks come late, and just when the subject
 * gives up its processor. So the scheduler says how long, and the sightings only say where: between two
 * sightings of a wait, a thread was blocked for the time that it neither ran nor was runnable, and the two
 * waits share that time. */
#include "profile/ledger.h"

#include "profile/catalog.h"
#include "profile/frame_pointer.h"
#include "profile/unwind.h"

/* A sighting stands for at most this many intervals between looks. More blocked time than that passes unseen
 * once in e^8 times, unless the waits are too brief to be caught. */
enum { REACH_IN_LOOKS = 4 };
enum { CLOCKS_AGREE_NS = 10 * 1000 * 1000 }; /* the scheduler's and the lookout's */

typedef struct {
    const char *name;
    Schedule schedule; /* at the last look */
    int64_t seen_ns;
    int64_t idle_ns; /* the clock less the time that it had used, at its last wait; this only grows */
    bool waiting, cut, hidden;
    uint32_t node;       /* of its last wait; the root if it has had none */
    int64_t blocked_ns;  /* since that was last seen, by the scheduler's account */
    int64_t possible_ns; /* the most that it can be; the account also lacks time that a hypervisor stole */
    int64_t after_ns;    /* from that sighting to the next look */
} Account;

struct Ledger {
    Profile *profile;
    int64_t period_ns;
    Catalog *catalog;
    GHashTable *spaces, *accounts; /* by process id; by thread id */
    GHashTable *running_ns;        /* doubles, by interned name */
    LedgerTotals totals;
};

Ledger *ledger_new(Profile *profile, int64_t period_ns, const char *debug_folder) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){profile,
                       period_ns,
                       catalog_new(debug_folder),
                       .spaces = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)space_free),
                       .accounts = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .running_ns = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    return ledger;
}

void ledger_free(Ledger *ledger) {
    g_hash_table_unref(ledger->spaces);
    g_hash_table_unref(ledger->accounts);
    g_hash_table_unref(ledger->running_ns);
    catalog_free(ledger->catalog);
    g_free(ledger);
}

/* For time that has no stack. */
static void add_to_process(Ledger *ledger, const char *name, const char *note, double time_ns) {
    if (time_ns <= 0)
        return;
    uint32_t process = profile_named_child(ledger->profile, PROFILE_ROOT, name, FRAME_PROCESS);
    profile_add(ledger->profile, profile_named_child(ledger->profile, process, note, FRAME_NOTE), time_ns,
                time_ns / (double)ledger->period_ns);
}

static double *running_of(Ledger *ledger, const char *name) {
    if (!g_hash_table_contains(ledger->running_ns, name))
        g_hash_table_insert(ledger->running_ns, (char *)g_intern_string(name), g_new0(double, 1));
    return g_hash_table_lookup(ledger->running_ns, name);
}

static uint32_t node_of_wait(Ledger *ledger, const Sighting *sighting, bool *cut) {
    void *key = GINT_TO_POINTER(sighting->pid);
    if (sighting->maps)
        g_hash_table_insert(ledger->spaces, key,
                            space_from_maps(ledger->catalog, sighting->tid, sighting->maps));
    const Space *space = g_hash_table_lookup(ledger->spaces, key);
    uint32_t node = profile_named_child(ledger->profile, PROFILE_ROOT, sighting->name, FRAME_PROCESS);
    *cut = true;
    if (space && sighting->snapshot.stack) {
        Snapshot snapshot = sighting->snapshot;
        frame_pointer_recover(space, &snapshot);
        node = unwind_into(ledger->profile, sighting->name, space, &snapshot, cut);
    }
    return profile_named_child(ledger->profile, node, sighting->reason, FRAME_NOTE);
}

static void add_to_wait(Ledger *ledger, const Account *account, int64_t time_ns, double samples) {
    profile_add(ledger->profile, account->node, (double)time_ns, samples);
    ledger->totals.hidden_ns += account->hidden ? (double)time_ns : 0;
}

static int64_t reach_ns(const Ledger *ledger, int64_t interval_ns) {
    return REACH_IN_LOOKS * MAX(interval_ns, ledger->period_ns);
}

static int64_t unsettled_ns(const Account *account) {
    return CLAMP(account->blocked_ns, 0, account->possible_ns);
}

/* The last wait and this one share the time as the intervals beside them do. */
static void enter_wait(Ledger *ledger, Account *account, const Sighting *sighting, int64_t interval_ns) {
    int64_t time_ns = unsettled_ns(account);
    if (account->node != PROFILE_ROOT) {
        double share = (double)account->after_ns / (double)MAX(account->after_ns + interval_ns, 1);
        int64_t earlier_ns = MIN((int64_t)((double)time_ns * share), reach_ns(ledger, account->after_ns));
        add_to_wait(ledger, account, earlier_ns, 0);
        time_ns -= earlier_ns;
    }
    if (sighting->seen == SEEN_WAITING) {
        account->node = node_of_wait(ledger, sighting, &account->cut);
        account->hidden = sighting->reason == REASON_HIDDEN;
    }
    int64_t later_ns = MIN(time_ns, reach_ns(ledger, interval_ns));
    add_to_wait(ledger, account, later_ns, 1);
    add_to_process(ledger, account->name, "[brief waits]", (double)(time_ns - later_ns));
    account->blocked_ns = account->possible_ns = 0;
    ledger->totals.samples++;
    ledger->totals.cut += account->cut;
}

/* The last wait ended with the thread, or else on average halfway to the next look. The scheduler's account
 * of an active thread lags, so only a large remainder is believed. */
static void settle(Ledger *ledger, const Account *account) {
    int64_t time_ns = unsettled_ns(account);
    int64_t last_ns = MIN(time_ns, account->waiting ? account->after_ns : account->after_ns / 2);
    if (account->node != PROFILE_ROOT)
        add_to_wait(ledger, account, last_ns, 0);
    if (time_ns - last_ns > 8 * reach_ns(ledger, account->after_ns))
        add_to_process(ledger, account->name, "[brief waits]", (double)(time_ns - last_ns));
}

static Account *account_of(Ledger *ledger, const Sighting *sighting) {
    Account *account = g_hash_table_lookup(ledger->accounts, GINT_TO_POINTER(sighting->tid));
    if (!account) {
        account = g_new(Account, 1);
        *account = (Account){.schedule = sighting->inherited, .seen_ns = sighting->previous_ns};
        g_hash_table_insert(ledger->accounts, GINT_TO_POINTER(sighting->tid), account);
    }
    return account;
}

static void close_account(Ledger *ledger, const Account *account, const Sighting *last) {
    settle(ledger, account);
    g_hash_table_remove(ledger->accounts, GINT_TO_POINTER(last->tid));
    if (last->ends_process)
        g_hash_table_remove(ledger->spaces, GINT_TO_POINTER(last->pid));
}

static int64_t idle_ns(const Sighting *sighting) {
    return sighting->time_ns - sighting->schedule.running_ns - sighting->schedule.runnable_ns;
}

/* A thread that calls exec takes the id of the first thread (ptrace(2)), and brings along times that have
 * been entered already. That shows as more time used than has passed since the first was seen to wait. */
static bool was_replaced(const Account *account, const Sighting *sighting) {
    return sighting->tid == sighting->pid && sighting->seen != SEEN_GONE &&
           idle_ns(sighting) < account->idle_ns - CLOCKS_AGREE_NS;
}

void ledger_enter(Ledger *ledger, const Sighting *sighting) {
    Account *account = account_of(ledger, sighting);
    int64_t interval_ns = MAX(sighting->time_ns - account->seen_ns, 0);
    if (was_replaced(account, sighting)) {
        account->schedule = sighting->schedule;
        account->idle_ns = 0;
    }
    int64_t ran_ns = MAX(sighting->schedule.running_ns - account->schedule.running_ns, 0);
    int64_t queued_ns = MAX(sighting->schedule.runnable_ns - account->schedule.runnable_ns, 0);
    bool waiting = sighting->seen == SEEN_WAITING || sighting->seen == SEEN_STILL_WAITING;
    account->name = sighting->name;
    *running_of(ledger, account->name) += (double)ran_ns;
    add_to_process(ledger, account->name, "[runnable]", (double)queued_ns);
    account->blocked_ns += interval_ns - ran_ns - queued_ns;
    if (waiting || account->waiting || sighting->schedule.turns != account->schedule.turns)
        account->possible_ns += interval_ns;
    if (account->waiting)
        account->after_ns = interval_ns;
    if (waiting)
        enter_wait(ledger, account, sighting, interval_ns);
    if (sighting->seen == SEEN_GONE) {
        close_account(ledger, account, sighting);
        return;
    }
    if (waiting)
        account->idle_ns = idle_ns(sighting);
    account->waiting = waiting;
    account->schedule = sighting->schedule;
    account->seen_ns = sighting->time_ns;
}

LedgerTotals ledger_close(Ledger *ledger) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->accounts);
    for (void *account; g_hash_table_iter_next(&each, NULL, &account);)
        settle(ledger, account);
    return ledger->totals;
}

static void add_stacks(Ledger *ledger, const Profile *running) {
    g_autofree uint32_t *copies = g_new0(uint32_t, running->node_count);
    g_autofree Tally *inclusive = profile_inclusive(running);
    for (uint32_t i = 1; i < running->node_count; i++) {
        const StackNode *node = &running->nodes[i];
        const Frame *frame = &running->frames[node->frame];
        copies[i] = profile_named_child(ledger->profile, copies[node->parent], frame->name, frame->kind);
        profile_add(ledger->profile, copies[i], node->weight, node->samples);
        if (node->parent == PROFILE_ROOT)
            *running_of(ledger, frame->name) -= inclusive[i].weight;
    }
}

void ledger_add_running(Ledger *ledger, const Profile *running) {
    if (running)
        add_stacks(ledger, running);
    GHashTableIter each;
    g_hash_table_iter_init(&each, ledger->running_ns);
    for (void *name, *time_ns; g_hash_table_iter_next(&each, &name, &time_ns);)
        add_to_process(ledger, name, "[running]", *(double *)time_ns);
}
