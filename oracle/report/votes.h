// The vote on a finding (store/ballot.h), in words. They hold users' names for implementations, unescaped.
#ifndef LOCKSTEP_REPORT_VOTES_H
#define LOCKSTEP_REPORT_VOTES_H

#include "store/finding.h"

// "go-jsonnet, sjsonnet"
const char *votes_members(const party *members, ls_arena *arena);

// "go-jsonnet, sjsonnet | rsjsonnet"
const char *votes_parties(const finding *found, ls_arena *arena);

// An answer in a word or two, or its value, cut to about `limit` bytes and put on one line.
lockstep_text votes_brief_answer(const answer *given, size_t limit, ls_arena *arena);

// A few words, none of them the user's, as "stands alone". NULL if the vote says nothing.
const char *votes_mark(const finding *found);

// NULL, or a sentence on why the trusted side's answer may not be the right one.
const char *votes_remark(const finding *found, ls_arena *arena);

#endif
