// A generalised LL parser (Scott and Johnstone, 2010) that searches depth first and stops at the first
// reading: the earlier alternative and the longer repetition win. One byte of lookahead leaves few choices,
// so a valid text of a usual grammar takes linear time.
//
// All calls of one routine at one offset share a frame, which remembers its callers and where it has
// ended. That is what makes left recursion end. No choice is tried twice in one frame at one offset, which
// keeps ambiguity polynomial.
#include "base/hash.h"
#include "base/utf8.h"
#include "gen/search.h"

enum {
    MAX_STEPS = 150 * 1000 * 1000,
    MAX_BYTES = 400 << 20,
    STEPS_PER_VISIT = 8, // what a look-up in a large table costs
    STEPS_BETWEEN_CHECKS = 1 << 16,
    COVER_STEPS = 20 * 1000, // about a kilobyte; the rest of a longer text seldom covers more
    FIRST_BUCKETS = 64,
    NO_FRAME = UINT32_MAX >> 1,
};

// One way through the grammar, as far as it has come.
typedef struct thread {
    uint32_t state, frame, offset;
    uint32_t count; // of the elements so far, in a counted repetition
    uint32_t event;
} thread;

// A list of threads. Number 0 ends it.
typedef struct link {
    thread thread;
    uint32_t next;
} link;

typedef struct frame {
    uint32_t callers, results; // lists: the threads that go on after the call, and those that ended it
    uint32_t site;             // the state that made the first call
} frame;

// A place that has been reached, in a hash table with chains. Number 0 ends one.
typedef struct visit {
    uint32_t state, frame, offset, count;
    uint32_t next;
    uint32_t called; // if its frame is NO_FRAME: the frame of the routine that starts at `state`
} visit;

static void spend(parser *self, size_t steps) {
    self->steps_left -= steps < self->steps_left ? steps : self->steps_left;
}

static unsigned byte_at(const parser *self, uint32_t offset) {
    return offset < self->text.length ? (unsigned char)self->text.data[offset] : END_OF_TEXT;
}

// Visits

// The offset is added, so that neighbouring places lie near each other in memory.
static uint32_t *bucket_of(const parser *self, const visit *place) {
    uint64_t hash = ls_hash_mix(place->state + ((uint64_t)place->count << 32), (uint64_t)place->frame << 24);
    return &BUFFER_ITEMS(self->buckets,
                         uint32_t)[(hash + place->offset) & (BUFFER_COUNT(self->buckets, uint32_t) - 1)];
}

static void set_buckets(parser *self, size_t count) {
    ls_buffer_clear(&self->buckets);
    ls_buffer_append_repeated(&self->buckets, 0, count * sizeof(uint32_t));
    visit *visits = BUFFER_ITEMS(self->visits, visit);
    for (uint32_t i = 1; i < BUFFER_COUNT(self->visits, visit); i++) {
        uint32_t *bucket = bucket_of(self, &visits[i]);
        visits[i].next = *bucket;
        *bucket = i;
    }
}

// The earlier visit of `place`; or NULL, and then it is noted.
static const visit *revisit(parser *self, visit place) {
    spend(self, STEPS_PER_VISIT);
    uint32_t *bucket = bucket_of(self, &place);
    const visit *visits = BUFFER_ITEMS(self->visits, visit);
    for (uint32_t i = *bucket; i; i = visits[i].next) {
        if (visits[i].offset == place.offset && visits[i].state == place.state &&
            visits[i].frame == place.frame && visits[i].count == place.count)
            return &visits[i];
        spend(self, 1);
    }
    place.next = *bucket;
    size_t count = *bucket = (uint32_t)BUFFER_COUNT(self->visits, visit);
    BUFFER_PUSH(&self->visits, visit, place);
    if (count > BUFFER_COUNT(self->buckets, uint32_t))
        set_buckets(self, 4 * BUFFER_COUNT(self->buckets, uint32_t));
    return NULL;
}

static bool is_first_visit(parser *self, const thread *at) {
    return !revisit(
        self, (visit){.state = at->state, .frame = at->frame, .offset = at->offset, .count = at->count});
}

// Threads

static void note_failure(parser *self, const thread *at) {
    if (at->offset < self->furthest) return;
    if (at->offset > self->furthest) self->expected = (byte_set){0};
    self->furthest = at->offset;
    self->stuck_state = at->state;
    byte_set_merge(&self->expected, &self->states[at->state].first);
}

static uint32_t add_event(parser *self, uint32_t previous, uint32_t index, uint32_t value) {
    if (!self->keeps_events) return 0;
    BUFFER_PUSH(&self->events, event, {previous, index, value});
    return (uint32_t)BUFFER_COUNT(self->events, event) - 1;
}

static uint32_t add_link(parser *self, const thread *linked, uint32_t next) {
    BUFFER_PUSH(&self->links, link, {*linked, next});
    return (uint32_t)BUFFER_COUNT(self->links, link) - 1;
}

// Lets `caller` go on from where `result` ended its call.
static void resume(parser *self, thread caller, const thread *result) {
    spend(self, 2);
    caller.offset = result->offset;
    if (!byte_set_has(&self->states[caller.state].first, byte_at(self, caller.offset))) {
        note_failure(self, &caller);
        return;
    }
    caller.event = add_event(self, caller.event, 0, result->event);
    BUFFER_PUSH(&self->waiting, thread, caller);
}

// These return whether the thread goes on.

static bool call(parser *self, thread *at) {
    const state *site = &self->states[at->state];
    thread after = *at;
    after.state = site->next;
    uint32_t fresh = (uint32_t)BUFFER_COUNT(self->frames, frame);
    const visit *earlier = revisit(
        self, (visit){.state = site->other, .frame = NO_FRAME, .offset = at->offset, .called = fresh});
    if (!earlier) {
        BUFFER_PUSH(&self->frames, frame, {.callers = add_link(self, &after, 0), .site = at->state});
        *at = (thread){.state = site->other, .frame = fresh, .offset = at->offset};
        return true;
    }
    frame *shared = &BUFFER_ITEMS(self->frames, frame)[earlier->called];
    if (!is_first_visit(self, at)) return false;
    shared->callers = add_link(self, &after, shared->callers);
    const link *links = BUFFER_ITEMS(self->links, link);
    for (uint32_t i = shared->results; i; i = links[i].next) resume(self, after, &links[i].thread);
    return false;
}

static bool end_call(parser *self, thread *at) {
    frame *ended = &BUFFER_ITEMS(self->frames, frame)[at->frame];
    at->count = 0;
    // Most frames end once, so the first end is not noted. It may then be passed on twice, but no more.
    if (ended->results && !is_first_visit(self, at)) return false;
    ended->results = add_link(self, at, ended->results);
    const link *links = BUFFER_ITEMS(self->links, link);
    for (uint32_t i = ended->callers; i; i = links[i].next) resume(self, links[i].thread, at);
    return false;
}

static bool branch(parser *self, thread *at, unsigned byte) {
    const state *fork = &self->states[at->state];
    bool takes_next = byte_set_has(&self->states[fork->next].first, byte);
    bool takes_other = byte_set_has(&self->states[fork->other].first, byte);
    if (fork->kind == STATE_LOOP) {
        bool may_repeat = fork->item->kind == ITEM_SOME || at->count < fork->item->high;
        bool may_end = at->count >= fork->item->low;
        if (!may_repeat || !may_end) {
            at->state = may_repeat ? fork->next : fork->other;
            return true;
        }
    }
    if (takes_next && takes_other) {
        if (!is_first_visit(self, at)) return false;
        thread other = *at;
        other.state = fork->other;
        BUFFER_PUSH(&self->waiting, thread, other);
    }
    at->state = takes_next ? fork->next : fork->other;
    return true;
}

// Each run of digits that is a number of the range, the longest last, so that it is tried first.
static bool take_int(parser *self, const thread *at) {
    const state *number = &self->states[at->state];
    bool is_negative = byte_at(self, at->offset) == '-';
    thread after = *at;
    after.state = number->next;
    after.offset += is_negative;
    if (!is_first_visit(self, at)) return false;
    for (int64_t value = 0; ls_is_digit((int)byte_at(self, after.offset)) && value < INT64_MAX / 10 - 1;) {
        value = value * 10 + byte_at(self, after.offset++) - '0';
        int64_t signed_value = is_negative ? -value : value;
        if (signed_value >= number->item->low && signed_value <= number->item->high &&
            (value || !is_negative))
            BUFFER_PUSH(&self->waiting, thread, after);
        if (!value) break;
    }
    note_failure(self, at);
    return false;
}

static void count_pass(parser *self, uint32_t first, uint32_t second) {
    uint8_t *counter = &self->counters[ls_hash_mix(first, (uint64_t)second << 32) & self->counter_mask];
    *counter += *counter < UINT8_MAX;
}

static bool take_character(parser *self, thread *at, unsigned byte) {
    const state *terminal = &self->states[at->state];
    ls_rune rune = {.length = 1};
    if (terminal->kind == STATE_RANGE && byte >= 0x80) {
        rune = ls_utf8_decode(self->text.data + at->offset, self->text.length - at->offset);
        if (!rune.valid || rune.code_point < terminal->item->low || rune.code_point > terminal->item->high) {
            note_failure(self, at);
            return false;
        }
    }
    if (self->counters)
        count_pass(self, at->state * LS_UTF8_MAX + rune.length,
                   BUFFER_ITEMS(self->frames, frame)[at->frame].site);
    at->offset += rune.length;
    at->state = terminal->next;
    return true;
}

static bool advance(parser *self, thread *at) {
    const state *now = &self->states[at->state];
    unsigned byte = byte_at(self, at->offset);
    if (!byte_set_has(&now->first, byte)) {
        note_failure(self, at);
        return false;
    }
    switch (now->kind) {
    case STATE_BYTE:
    case STATE_RANGE: return take_character(self, at, byte);
    case STATE_INT: return take_int(self, at);
    case STATE_SPLIT:
    case STATE_LOOP: return branch(self, at, byte);
    case STATE_CALL: return call(self, at);
    case STATE_RETURN: return end_call(self, at);
    // Where there is no upper bound, all counts from the least on are alike.
    case STATE_COUNT: at->count += now->item->kind == ITEM_REPEAT || at->count < now->item->low; break;
    case STATE_OPEN:
    case STATE_CLOSE: at->event = add_event(self, at->event, at->state, at->offset); break;
    case STATE_ACCEPT:
    case STATE_REJECT: return false;
    }
    at->state = now->next;
    return true;
}

static size_t bytes_held(const parser *self) {
    return self->waiting.length + self->frames.length + self->links.length + self->visits.length +
           self->buckets.length + self->events.length;
}

static void restart(parser *self, lockstep_text text) {
    self->text = text;
    self->furthest = self->stuck_state = 0;
    self->expected = (byte_set){0};
    self->waiting.length = self->frames.length = self->links.length = self->visits.length =
        self->events.length = 0;
    BUFFER_PUSH(&self->frames, frame, {0});
    BUFFER_PUSH(&self->links, link, {.next = 0});
    BUFFER_PUSH(&self->visits, visit, {0});
    BUFFER_PUSH(&self->events, event, {0});
    set_buckets(self, FIRST_BUCKETS);
}

parse_status parser_search(parser *self, lockstep_text text) {
    if (text.length >= NO_FRAME) return PARSE_TOO_HARD;
    restart(self, text);
    thread at = {.state = self->automaton.start};
    for (size_t next_check = self->steps_left; self->steps_left;) {
        if (self->steps_left-- <= next_check) {
            if (bytes_held(self) > MAX_BYTES) break;
            next_check =
                self->steps_left > STEPS_BETWEEN_CHECKS ? self->steps_left - STEPS_BETWEEN_CHECKS : 0;
        }
        if (advance(self, &at)) continue;
        if (self->states[at.state].kind == STATE_ACCEPT && at.offset == text.length) {
            self->last_event = at.event;
            self->furthest = text.length;
            return PARSE_ACCEPTED;
        }
        if (!self->waiting.length) return PARSE_REJECTED;
        self->waiting.length -= sizeof at;
        at = BUFFER_ITEMS(self->waiting, thread)[BUFFER_COUNT(self->waiting, thread)];
    }
    return PARSE_TOO_HARD;
}

static parse_result check_within(parser *self, lockstep_text text, size_t steps) {
    self->steps_left = steps;
    self->keeps_events = false;
    parse_status status = parser_search(self, text);
    return (parse_result){status, self->furthest};
}

parse_result parser_check(parser *self, lockstep_text text) {
    return check_within(self, text, MAX_STEPS);
}

parse_result parser_cover(parser *self, lockstep_text text, uint8_t *counters, size_t count) {
    self->counters = counters;
    self->counter_mask = count - 1;
    parse_result result = check_within(self, text, COVER_STEPS);
    // Blocks of 32 bytes are roughly controls, digits, capitals, small letters and kinds of UTF-8.
    if (result.status == PARSE_REJECTED)
        count_pass(self, self->stuck_state, NO_FRAME + byte_at(self, (uint32_t)result.offset) / 32);
    self->counters = NULL;
    return result;
}

bool parser_is_exact(const parser *self) {
    return self->automaton.is_exact;
}

parser *parser_new(const grammar *rules, ls_meter *meter) {
    parser *self = ls_allocate(meter, sizeof *self);
    *self = (parser){.grammar = rules, .meter = meter};
    self->waiting = self->frames = self->links = self->visits = self->buckets = self->events = self->nodes =
        self->stack = self->mended = self->trial = ls_buffer_make(meter);
    self->rules = ls_allocate(meter, rules->rule_count * sizeof(rule_facts));
    memset(self->rules, 0, rules->rule_count * sizeof(rule_facts));
    spans_study_rules(rules, self->rules);
    if (!automaton_build(&self->automaton, rules, meter)) {
        parser_delete(self);
        return NULL;
    }
    self->states = BUFFER_ITEMS(self->automaton.states, state);
    return self;
}

void parser_delete(parser *self) {
    ls_buffer *buffers[] = {
        &self->automaton.states, &self->waiting, &self->frames, &self->links,  &self->visits, &self->buckets,
        &self->events,           &self->nodes,   &self->stack,  &self->mended, &self->trial};
    for (size_t i = 0; i < LS_COUNT(buffers); i++) ls_buffer_free(buffers[i]);
    ls_free(self->meter, self->rules, self->grammar->rule_count * sizeof(rule_facts));
    ls_free(self->meter, self, sizeof *self);
}
