#include "store/tally.h"

static void count_skipped(tally *counts, const answer *answers) {
    if (answers[IMPL].is_left_out || answers[AGAINST].is_left_out) {
        counts->left_out++;
        return;
    }
    counts->skipped++;
    if (answers[IMPL].status == ANSWER_UNRECORDED || answers[AGAINST].status == ANSWER_UNRECORDED) {
        counts->unrecorded++;
    } else if (answers[IMPL].status == ANSWER_UNSUPPORTED || answers[AGAINST].status == ANSWER_UNSUPPORTED) {
        counts->unsupported++;
    }
}

void tally_count(tally *self, int trusted, const trial *done) {
    if (done->outcome == VERDICT_SKIPPED) {
        count_skipped(self, done->answers);
        return;
    }
    self->evaluated += done->answers[trusted].status == ANSWER_OK;
    ++*(done->outcome != VERDICT_AGREED ? &self->differing
        : done->is_relaxed              ? &self->relaxed
                                        : &self->agreed);
}

void tally_add(tally *self, const tally *more) {
    self->agreed += more->agreed;
    self->relaxed += more->relaxed;
    self->better += more->better;
    self->known += more->known;
    self->skipped += more->skipped;
    self->differing += more->differing;
    self->unrecorded += more->unrecorded;
    self->unsupported += more->unsupported;
    self->unreduced += more->unreduced;
    self->evaluated += more->evaluated;
    self->left_out += more->left_out;
    self->unasked += more->unasked;
    self->avoided += more->avoided;
}
