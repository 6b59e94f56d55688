#include "profile/ring.h"

#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Throttling ends at the next tick, at 100 Hz or more; any longer, and the thread was not running. */
enum { LONGEST_THROTTLE_NS = 10 * 1000 * 1000 };

typedef struct perf_event_header Header;

typedef struct {
    Header header;
    uint32_t pid, tid;
    uint64_t time_ns;
    /* If asked for, the length of the kernel's stack and its addresses. Then the ABI; the registers; the room
     * for the user's stack; that stack; how much of it is filled. */
    uint64_t words[];
} SampleRecord;

typedef struct {
    Header header;
    uint32_t pid, tid;
    uint64_t address, length, offset;
    union {
        struct {
            uint64_t device, inode, generation;
        };
        struct {
            uint8_t build_id_bytes, reserved[3], build_id[20];
        };
    };
    uint32_t protection, flags;
    char path[];
} MapRecord;

typedef struct {
    Header header;
    uint32_t pid, tid;
    char name[];
} NameRecord;

typedef struct {
    Header header;
    uint32_t pid, parent, tid;
} TaskRecord;

typedef struct {
    Header header;
    uint64_t id, count;
} LostRecord;

void ring_request_records(struct perf_event_attr *attributes) {
    attributes->sample_type =
        PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    if (!attributes->exclude_kernel)
        attributes->sample_type |= PERF_SAMPLE_CALLCHAIN;
    attributes->exclude_callchain_user = true;
    attributes->sample_regs_user = architecture.perf_register_mask;
    attributes->mmap = attributes->mmap2 = attributes->build_id = true;
    attributes->comm = attributes->comm_exec = attributes->task = true;
    /* A time on every record, from a clock that all processors share. */
    attributes->sample_id_all = attributes->use_clockid = true;
    attributes->clockid = CLOCK_MONOTONIC;
}

bool ring_map(Ring *ring, size_t bytes) {
    void *memory = mmap(NULL, getpagesize() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
    ring->control = memory == MAP_FAILED ? NULL : memory;
    return ring->control;
}

void ring_clear(Ring *ring) {
    if (ring->control)
        munmap(ring->control, ring->control->data_offset + ring->control->data_size);
    close(ring->fd);
}

/* EVENT, followed by a copy of the LENGTH bytes of PAYLOAD. */
static Event *event_new(Event event, const void *payload, size_t length) {
    event.bytes = sizeof event + length;
    Event *copy = g_malloc(event.bytes);
    *copy = event;
    if (length)
        memcpy(copy + 1, payload, length);
    return copy;
}

/* Every record but a sample ends with its time. */
static uint64_t time_of(const Header *header) {
    return ((const uint64_t *)(const void *)header)[header->size / sizeof(uint64_t) - 1];
}

static void decode_snapshot(const uint64_t *word, Snapshot *snapshot) {
    if (*word++ != PERF_SAMPLE_REGS_ABI_64)
        return;
    for (unsigned i = 0; i < architecture.register_count; i++)
        snapshot->registers[architecture.perf_order[i]] = *word++;
    uint64_t room_bytes = *word++;
    snapshot->stack = (const uint8_t *)word;
    snapshot->stack_address = snapshot->registers[architecture.stack_pointer];
    snapshot->stack_bytes = room_bytes ? word[room_bytes / sizeof *word] : 0;
}

static Event *decode_sample(const Ring *ring, const SampleRecord *record) {
    Event event = {.kind = EVENT_SAMPLE, .time_ns = record->time_ns, .pid = record->pid, .tid = record->tid};
    size_t chain_words = ring->has_kernel_stacks ? 1 + record->words[0] : 0;
    decode_snapshot(record->words + chain_words, &event.sample);
    const uint8_t *start = (const uint8_t *)record->words;
    size_t stack_offset =
        event.sample.stack ? (size_t)(event.sample.stack - start) : chain_words * sizeof(uint64_t);
    Event *copy = event_new(event, start, stack_offset + event.sample.stack_bytes);
    copy->sample.stack = (const uint8_t *)(copy + 1) + stack_offset;
    if (chain_words > 2) /* the length and PERF_CONTEXT_KERNEL come first */
        copy->kernel = (KernelStack){(const uint64_t *)(copy + 1) + 2, chain_words - 2};
    return copy;
}

static Event *decode_map(const MapRecord *record) {
    Event *event =
        event_new((Event){.kind = EVENT_MAP, .time_ns = time_of(&record->header), .pid = record->pid}, record,
                  record->header.size);
    const MapRecord *kept = (const MapRecord *)(event + 1);
    event->map.span = (Span){kept->address, kept->address + kept->length};
    event->map.offset = kept->offset;
    if (kept->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
        event->map.file = (MappedFile){kept->path, kept->build_id, kept->build_id_bytes, 0};
    else
        event->map.file = (MappedFile){kept->path, NULL, 0, kept->inode};
    return event;
}

static Event *decode_name(const NameRecord *record) {
    if (record->pid != record->tid)
        return NULL;
    EventKind kind = record->header.misc & PERF_RECORD_MISC_COMM_EXEC ? EVENT_EXEC : EVENT_RENAME;
    Event *event = event_new((Event){.kind = kind, .time_ns = time_of(&record->header), .pid = record->pid},
                             record->name, strlen(record->name) + 1);
    event->name = (const char *)(event + 1);
    return event;
}

static Event *decode_task(const TaskRecord *record) {
    Event event = {.kind = record->header.type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT,
                   .time_ns = time_of(&record->header),
                   .pid = record->pid,
                   .tid = record->tid,
                   .parent = record->parent};
    return event_new(event, NULL, 0);
}

static Event *decode(Ring *ring, const void *record) {
    const Header *header = record;
    switch (header->type) {
    case PERF_RECORD_SAMPLE:
        return decode_sample(ring, record);
    case PERF_RECORD_MMAP2:
        return decode_map(record);
    case PERF_RECORD_COMM:
        return decode_name(record);
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        return decode_task(record);
    case PERF_RECORD_LOST:
        ring->lost += ((const LostRecord *)record)->count;
        return NULL;
    case PERF_RECORD_THROTTLE:
        ring->throttled_at_ns = time_of(header);
        return NULL;
    case PERF_RECORD_UNTHROTTLE:
        ring->lost += MIN(time_of(header) - ring->throttled_at_ns, LONGEST_THROTTLE_NS) / ring->period_ns;
        return NULL;
    default:
        return NULL;
    }
}

void ring_read(Ring *ring, GPtrArray *events) {
    struct perf_event_mmap_page *control = ring->control;
    const char *data = (const char *)control + control->data_offset;
    uint64_t head = __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE);
    uint64_t joined[(UINT16_MAX + 1) / sizeof(uint64_t)];
    for (uint64_t tail = control->data_tail; tail < head;) {
        size_t offset = tail % control->data_size, until_end = control->data_size - offset;
        const void *record = data + offset;
        size_t bytes = ((const Header *)record)->size;
        if (bytes > until_end) {
            memcpy(mempcpy(joined, record, until_end), data, bytes - until_end);
            record = joined;
        }
        Event *event = decode(ring, record);
        if (event)
            g_ptr_array_add(events, event);
        tail += bytes;
        __atomic_store_n(&control->data_tail, tail, __ATOMIC_RELEASE);
    }
}
