// The mutator's front end for AFL++: a library that afl-fuzz loads from AFL_CUSTOM_MUTATOR_LIBRARY.
//
// LOCKSTEP_FUZZ_TARGET names the target. In a hunt the queue does, and this also keeps AFL++'s finds and
// the hunt's corpus in step, because AFL++'s own syncing waits for minutes.
#include "base/file.h"
#include "mutator/breeder.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

#define FIND_PREFIX "afl-"

enum { CHILDREN_PER_TURN = 32, SECONDS_PER_SCAN = 2, KNOWN_NAME_SLOTS = 1 << 20 };

typedef struct front_end {
    breeder breeder;
    ls_buffer out;

    LIST(char *) arrivals; // corpus files that AFL++ has not been given yet
    uint32_t *known_names; // hashes; a collision only brings a file a second time
    time_t last_scan;
    bool is_importing;
} front_end;

void *afl_custom_init(void *afl, unsigned seed);
void afl_custom_deinit(front_end *self);
unsigned afl_custom_fuzz_count(front_end *self, const uint8_t *data, size_t size);
size_t afl_custom_fuzz(front_end *self, const uint8_t *data, size_t size, uint8_t **out, const uint8_t *other,
                       size_t other_size, size_t max_size);
size_t afl_custom_post_process(front_end *self, uint8_t *data, size_t size, uint8_t **out);
uint8_t afl_custom_queue_new_entry(front_end *self, const char *path, const char *parent_path);

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    front_end *self = harness_allocate(1, sizeof *self);
    queue *shared = queue_attach();
    const char *target = getenv("LOCKSTEP_FUZZ_TARGET");
    if (!shared && !target) {
        fputs("set LOCKSTEP_FUZZ_TARGET to the target's name, such as expr\n", stderr);
        exit(2);
    }
    self->breeder = shared ? breeder_for_hunt(shared, NULL) : breeder_for_target(target, NULL);
    self->breeder.random.state = seed;
    self->out = harness_buffer();
    if (!shared) return self;
    self->known_names = harness_allocate(KNOWN_NAME_SLOTS, sizeof *self->known_names);
    shared->corpus_size = 0;
    // If the supervisor dies, afl-fuzz still has to end its children and free its System V memory.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    return self;
}

void afl_custom_deinit(front_end *self) {
    breeder_free(&self->breeder);
    ls_buffer_free(&self->out);
    while (self->arrivals.count) free(self->arrivals.items[--self->arrivals.count]);
    free((void *)self->arrivals.items);
    free(self->known_names);
    free(self);
}

static bool learn_name(front_end *self, const char *name) {
    uint64_t hash = queue_hash(ls_text_of(name));
    uint32_t *slot = &self->known_names[hash % KNOWN_NAME_SLOTS];
    bool is_new = *slot != hash >> 32;
    *slot = (uint32_t)(hash >> 32);
    return is_new;
}

static void scan_corpus(front_end *self) {
    if (time(NULL) - self->last_scan < SECONDS_PER_SCAN) return;
    self->last_scan = time(NULL);
    const char *corpus = self->breeder.queue->corpus;
    DIR *folder = opendir(corpus);
    if (!folder) return;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        char *path = NULL;
        if (learn_name(self, entry->d_name) && asprintf(&path, "%s/%s", corpus, entry->d_name) > 0)
            *LIST_ADD(&self->arrivals) = path;
    }
    closedir(folder);
}

unsigned afl_custom_fuzz_count(front_end *self, const uint8_t *data, size_t size) {
    (void)data, (void)size;
    if (self->breeder.queue) scan_corpus(self);
    return (unsigned)self->arrivals.count + (self->breeder.mode == FUZZER_BYTES ? 0 : CHILDREN_PER_TURN);
}

// AFL++ skips an empty result.
size_t afl_custom_fuzz(front_end *self, const uint8_t *data, size_t size, uint8_t **out, const uint8_t *other,
                       size_t other_size, size_t max_size) {
    (void)other, (void)other_size;
    size_t limit = self->breeder.queue ? self->breeder.queue->max_length : DEFAULT_MAX_INPUT_LENGTH;
    if (limit > max_size) limit = max_size;
    ls_buffer_clear(&self->out);
    self->is_importing = self->arrivals.count > 0;
    if (self->is_importing) {
        char *path = self->arrivals.items[--self->arrivals.count];
        if (!ls_file_read(path, limit, &self->out)) ls_buffer_clear(&self->out);
        free(path);
    } else {
        ls_buffer_append_text(&self->out,
                              breeder_next(&self->breeder, ls_text((const char *)data, size), limit));
    }
    *out = (uint8_t *)ls_buffer_text(&self->out).data;
    return self->out.length;
}

// It is called before every run, whichever stage made the input, and outside the run's time limit.
size_t afl_custom_post_process(front_end *self, uint8_t *data, size_t size, uint8_t **out) {
    if (self->breeder.queue) queue_await_demand(self->breeder.queue);
    *out = data;
    return size;
}

// Returns whether the file was changed.
uint8_t afl_custom_queue_new_entry(front_end *self, const char *path, const char *parent_path) {
    queue *shared = self->breeder.queue;
    if (!shared || !parent_path) return 0;
    shared->corpus_size++;
    ls_buffer found = harness_buffer();
    if (ls_file_read(path, QUEUE_MAX_INPUT, &found) &&
        !(self->is_importing && ls_text_equal(ls_buffer_text(&found), ls_buffer_text(&self->out))))
        queue_save_in_corpus(shared, FIND_PREFIX, ls_buffer_text(&found));
    ls_buffer_free(&found);
    return 0;
}
