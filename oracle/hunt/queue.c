#include "hunt/queue.h"

#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    FORMAT = 1, // change it with the meaning of any field
    PLENTY_BYTES = 512 << 10,
    MAX_RECORD_BYTES = QUEUE_RING_BYTES / 4,
    SEEN_PER_WORD = 8, // at this load, about 4% of fresh inputs seem seen
    NAP_NANOSECONDS = 2000000,
};

// In the ring, the input and the fields that are present follow it.
typedef struct record {
    answer_status status;
    uint32_t present; // a bit for each field
    uint32_t input_length, lengths[FIELD_COUNT];
} record;

static uint64_t layout(void) {
    return (uint64_t)sizeof(queue) << 24 | sizeof(record) << 8 | FORMAT;
}

uint64_t queue_hash(lockstep_text text) {
    return ls_hash_mix(ls_hash_text(0, text), FORMAT) | (uint64_t)1 << 63;
}

static size_t probe(const hash_set *self, uint64_t hash) {
    size_t slot = hash % QUEUE_SET_SLOTS;
    while (self->slots[slot] && self->slots[slot] != hash) slot = (slot + 1) % QUEUE_SET_SLOTS;
    return slot;
}

bool hash_set_add(hash_set *self, uint64_t hash) {
    size_t slot = probe(self, hash);
    if (self->slots[slot] || self->count == QUEUE_SET_SLOTS / 2) return false;
    self->slots[slot] = hash;
    self->count++;
    return true;
}

int hash_set_find(const hash_set *self, uint64_t hash) {
    size_t slot = probe(self, hash);
    return self->slots[slot] == hash ? (int)slot : QUEUE_NOT_FOUND;
}

static queue *map(int descriptor, size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool copy_name(char *field, size_t size, const char *name) {
    errno = ENAMETOOLONG;
    return (size_t)snprintf(field, size, "%s", name ? name : "") < size;
}

queue *queue_create(const fuzzer_setup *setup, int *descriptor) {
    size_t size = sizeof(queue) + setup->context.length;
    *descriptor = memfd_create("lockstep-queue", MFD_CLOEXEC);
    queue *self =
        *descriptor >= 0 && ftruncate(*descriptor, (off_t)size) == 0 ? map(*descriptor, size) : NULL;
    if (!self) return NULL;
    self->layout = layout();
    self->supervisor = getpid();
    self->mode = setup->mode;
    self->next = setup->next;
    self->max_length = setup->max_length;
    self->context_length = setup->context.length;
    if (setup->context.length) memcpy(self->context, setup->context.data, setup->context.length);
    if (copy_name(self->language, sizeof self->language, language_argument_for(setup->language)) &&
        copy_name(self->op, sizeof self->op, setup->op) &&
        copy_name(self->without, sizeof self->without, setup->without) &&
        copy_name(self->corpus, sizeof self->corpus, setup->corpus))
        return self;
    queue_release(self);
    return NULL;
}

queue *queue_attach(void) {
    const char *path = getenv(QUEUE_VARIABLE);
    if (!path) return NULL;
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    queue *self = descriptor >= 0 ? map(descriptor, (size_t)lseek(descriptor, 0, SEEK_END)) : NULL;
    if (!self || self->layout != layout()) {
        fprintf(stderr, "cannot share memory through %s: %s\n", path,
                self ? "this program and lockstep come from different builds" : strerror(errno));
        exit(2);
    }
    close(descriptor);
    return self;
}

void queue_release(queue *self) {
    if (self) munmap(self, sizeof *self + self->context_length);
}

// All of a text's bits are in one word, which costs one cache miss.
static uint64_t seen_bits(uint64_t hash) {
    uint64_t bits = 0;
    for (int shift = 32; shift < 56; shift += 6) bits |= (uint64_t)1 << (hash >> shift & 63);
    return bits;
}

bool queue_has_seen(const queue *self, uint64_t hash) {
    return (~self->seen[hash % QUEUE_SEEN_WORDS] & seen_bits(hash)) == 0;
}

void queue_note_seen(queue *self, uint64_t hash) {
    if (++self->seen_count % ((size_t)QUEUE_SEEN_WORDS * SEEN_PER_WORD) == 0)
        memset(self->seen, 0, sizeof self->seen);
    self->seen[hash % QUEUE_SEEN_WORDS] |= seen_bits(hash);
}

// False if nobody will take any more.
static bool await_backlog(const queue *self, uint64_t bytes) {
    while (self->queued - self->taken > bytes) {
        if (self->closing || kill(self->supervisor, 0) != 0) return false;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    return true;
}

void queue_await_demand(const queue *self) {
    await_backlog(self, PLENTY_BYTES);
}

static size_t before_wrapping(uint64_t at, size_t length) {
    size_t room = QUEUE_RING_BYTES - at % QUEUE_RING_BYTES;
    return length < room ? length : room;
}

static void put(queue *self, uint64_t *at, const void *bytes, size_t length) {
    if (!length) return;
    size_t first = before_wrapping(*at, length);
    memcpy(self->ring + *at % QUEUE_RING_BYTES, bytes, first);
    memcpy(self->ring, (const char *)bytes + first, length - first);
    *at += length;
}

static void get(const queue *self, uint64_t *at, void *bytes, size_t length) {
    size_t first = before_wrapping(*at, length);
    memcpy(bytes, self->ring + *at % QUEUE_RING_BYTES, first);
    memcpy((char *)bytes + first, self->ring, length - first);
    *at += length;
}

bool queue_push(queue *self, lockstep_text text, const answer *given) {
    record head = {.status = given->status, .input_length = (uint32_t)text.length};
    size_t size = sizeof head + text.length;
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (given->fields[field].data) head.present |= 1U << field;
        head.lengths[field] = (uint32_t)given->fields[field].length;
        size += given->fields[field].length;
    }
    if (size > MAX_RECORD_BYTES || !await_backlog(self, QUEUE_RING_BYTES - size)) return false;
    uint64_t at = self->queued;
    put(self, &at, &head, sizeof head);
    put(self, &at, text.data, text.length);
    for (int field = 0; field < FIELD_COUNT; field++)
        put(self, &at, given->fields[field].data, given->fields[field].length);
    self->queued = at;
    return true;
}

static lockstep_text get_text(const queue *self, uint64_t *at, size_t length, ls_arena *arena) {
    char *bytes = ls_arena_allocate(arena, length + 1);
    get(self, at, bytes, length);
    bytes[length] = '\0';
    return ls_text(bytes, length);
}

bool queue_pop(queue *self, ls_arena *arena, lockstep_text *text, answer *given) {
    uint64_t at = self->taken;
    if (at == self->queued) return false;
    record head;
    get(self, &at, &head, sizeof head);
    *text = get_text(self, &at, head.input_length, arena);
    *given = (answer){.status = head.status};
    for (int field = 0; field < FIELD_COUNT; field++)
        if (head.present >> field & 1) given->fields[field] = get_text(self, &at, head.lengths[field], arena);
    self->taken = at;
    return true;
}

// Any bytes are a case, so a file need not appear all at once.
void queue_save_in_corpus(const queue *self, const char *prefix, lockstep_text text) {
    ls_buffer path = harness_buffer();
    ls_buffer_format(&path, "%s/%s%016" PRIx64, self->corpus, prefix, queue_hash(text));
    int descriptor = open(ls_buffer_text(&path).data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ls_buffer_free(&path);
    if (descriptor < 0) return;
    ls_file_write_descriptor(descriptor, text);
    close(descriptor);
}
