#include "hunt/schedule.h"

#include "base/hash.h"
#include "base/utf8.h"

enum {
    LEAST_SHARES = 10, // so that the first few causes cannot take the half alone
    DOUBT = 8,         // a feature seen in one input only is no sure sign, whatever became of that
    MAX_WAITING = 256,
};

// The weight of the latest examination in the estimate of the next.
static const double recency = 0.05;

// A few inputs take most of the time, so the mean of those before promises too little.
static const double margin = 3;

typedef struct feature_reader {
    lockstep_text text;
    size_t at;
    uint64_t before; // the last piece, if it touches the next
    bool has_given_length;
} feature_reader;

static uint64_t bit_length(size_t number) {
    return (uint64_t)(64 - __builtin_clzll(number | 1));
}

// The next feature's slot, or FEATURE_SLOTS at the end. It needs no parser, and so costs far less than an
// answer.
static size_t next_feature(feature_reader *self) {
    const char *text = self->text.data;
    while (self->at < self->text.length && text[self->at] == ' ') self->at++;
    if (self->at == self->text.length) {
        if (self->has_given_length) return FEATURE_SLOTS;
        self->has_given_length = true;
        return ls_hash_mix(1, bit_length(self->text.length) + 1) % FEATURE_SLOTS;
    }
    size_t start = self->at;
    uint64_t piece = 0;
    uint64_t before = self->before;
    if (ls_is_letter(text[start])) {
        while (self->at < self->text.length && ls_is_letter(text[self->at]))
            piece = ls_hash_mix(piece, (unsigned char)ls_to_lower(text[self->at++]));
        if (self->at - start > 1) before = 0;
    } else if (ls_is_digit(text[start])) {
        while (self->at < self->text.length && ls_is_digit(text[self->at])) self->at++;
        piece = self->at - start == 1 && text[start] == '0' ? '0' : 0x200000 + bit_length(self->at - start);
    } else {
        ls_rune character = ls_utf8_decode(text + start, self->text.length - start);
        self->at += character.length;
        piece = character.code_point;
        if (piece < ' ' || piece > '~') before = 0;
    }
    self->before = piece + 1;
    return ls_hash_mix(ls_hash_mix(2, before), piece) % FEATURE_SLOTS;
}

bool schedule_admits(schedule *self, lockstep_text input, double now) {
    double share = now / 2 / (double)(self->charged < LEAST_SHARES ? LEAST_SHARES : self->charged);
    feature_reader reader = {.text = input};
    for (size_t slot; self->charged && (slot = next_feature(&reader)) < FEATURE_SLOTS;)
        if (self->accounts[slot].seconds > share) return false;
    self->visits++;
    reader = (feature_reader){.text = input};
    for (size_t slot; (slot = next_feature(&reader)) < FEATURE_SLOTS;) {
        self->accounts[slot].sent += self->accounts[slot].visit != self->visits;
        self->accounts[slot].visit = self->visits;
    }
    return true;
}

static double sureness(const feature_account *account) {
    return (double)account->wasted / (account->sent + DOUBT);
}

// Counts the features of `text` that bear `mark`, or all if that is 0, and gives the surest.
static feature_account *count_waste(schedule *self, lockstep_text text, uint32_t mark) {
    feature_account *surest = NULL;
    feature_reader reader = {.text = text};
    self->visits++;
    for (size_t slot; (slot = next_feature(&reader)) < FEATURE_SLOTS;) {
        feature_account *next = &self->accounts[slot];
        if (mark ? next->visit != mark : next->visit == self->visits) continue;
        next->visit = self->visits;
        next->wasted++;
        if (!surest || sureness(next) > sureness(surest)) surest = next;
    }
    return surest;
}

void schedule_charge(schedule *self, lockstep_text input, lockstep_text site, double seconds) {
    // Reduction puts new text into a site, which says nothing of the inputs to come.
    uint32_t mark = ++self->visits;
    feature_reader reader = {.text = input};
    for (size_t slot; (slot = next_feature(&reader)) < FEATURE_SLOTS;) self->accounts[slot].visit = mark;
    feature_account *surest = count_waste(self, site, mark);
    if (!surest) surest = count_waste(self, input, 0);
    self->charged += surest->seconds == 0 && (float)seconds > 0;
    surest->seconds += (float)seconds;
}

void schedule_note_examination(schedule *self, double seconds) {
    self->seconds_per_examination += (seconds - self->seconds_per_examination) * recency;
}

bool schedule_has_room(const schedule *self, size_t waiting, double seconds_left) {
    return waiting < MAX_WAITING && margin * (double)waiting * self->seconds_per_examination < seconds_left;
}
