// Keys that are all numbers, or all strings, cannot fail to compare, so any stable sort will do: they get a
// merge sort on integer ranks. For other keys the order of comparisons shows, in which error is raised and
// which elements are evaluated. So they are compared in the order of Go's sort.Stable: insertion sort on
// blocks of 20, joined by Pok-Son Kim and Arne Kutzner's symmetric merge. docs/credits.md has the sources.
#include "jsonnet/std/sort.h"

#include "base/sort.h"

#include <math.h>

// ---- By rank ----

static uint64_t rank_of_number(double number) {
    uint64_t bits = 0;
    number += 0.0; // -0 ties with 0
    memcpy(&bits, &number, sizeof bits);
    return number < 0 ? ~bits : bits | UINT64_C(1) << 63;
}

// The eight bytes after `skipped`.
static uint64_t rank_of_string(lockstep_text text, size_t skipped) {
    uint64_t rank = 0;
    for (size_t i = skipped; i < skipped + 8; i++)
        rank = rank << 8 | (i < text.length ? (unsigned char)text.data[i] : 0);
    return rank;
}

static bool rank_numbers(jstd_keyed *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!jn_is_number(rows[i].key) || isnan(jn_as_number(rows[i].key))) return false;
        rows[i].rank = rank_of_number(jn_as_number(rows[i].key));
    }
    return true;
}

static bool rank_strings(jn_vm *vm, jstd_keyed *rows, size_t count) {
    size_t shared = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!jn_is_string(rows[i].key)) return false;
        lockstep_text text = jn_text(jn_as_string(rows[i].key));
        const char *first = jn_as_string(rows[0].key)->data;
        size_t same = 0;
        while (same < shared && same < text.length && text.data[same] == first[same]) same++;
        shared = same;
        jn_step(vm, same / 32);
    }
    for (size_t i = 0; i < count; i++)
        rows[i].rank = rank_of_string(jn_text(jn_as_string(rows[i].key)), shared);
    return true;
}

static inline bool ranks_before(const void *first, const void *second, void *vm) {
    const jstd_keyed *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank;
    return jn_is_string(a->key) && jn_compare(vm, a->key, b->key) < 0;
}

static void sort_ranked(jn_vm *vm, jstd_keyed *rows, size_t count) {
    jstd_keyed nearby[LS_SORT_RUN];
    jstd_keyed *spare = count > LS_SORT_RUN ? jn_scratch(vm, count, sizeof *spare) : nearby;
    for (size_t run = LS_SORT_RUN; run < count; run *= 2) jn_step(vm, count);
    ls_sort(rows, count, sizeof *rows, spare, ranks_before, vm);
}

// ---- In Go's order of comparisons ----

static size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

static bool is_before(jn_vm *vm, const jstd_keyed *a, const jstd_keyed *b) {
    jn_step(vm, 1);
    return jn_compare(vm, a->key, b->key) < 0;
}

static void reverse(jstd_keyed *begin, jstd_keyed *end) {
    for (; end - begin > 1; begin++) {
        jstd_keyed row = *--end;
        *end = *begin;
        *begin = row;
    }
}

static void rotate(jstd_keyed *begin, jstd_keyed *middle, jstd_keyed *end) {
    reverse(begin, middle);
    reverse(middle, end);
    reverse(begin, end);
}

// Merges rows[0, left) with rows[left, count). It recurses at most log2(count) deep.
static void sym_merge(jn_vm *vm, jstd_keyed *rows, size_t left, size_t count) {
    if (left == 0 || left >= count) return;
    if (left == 1 || left == count - 1) {
        size_t low = left == 1 ? 1 : 0;
        for (size_t high = left == 1 ? count : left; low < high;) {
            size_t probe = (low + high) / 2;
            bool goes_later =
                left == 1 ? is_before(vm, &rows[probe], rows) : !is_before(vm, &rows[left], &rows[probe]);
            if (goes_later) {
                low = probe + 1;
            } else {
                high = probe;
            }
        }
        rotate(left == 1 ? rows : rows + low, rows + left, left == 1 ? rows + low : rows + count);
        return;
    }
    // Finds the widest stretch around `left`, symmetric about the centre, whose two sides are out of order.
    size_t centre = count / 2;
    size_t mirror = centre + left;
    size_t start = left > centre ? mirror - count : 0;
    for (size_t high = at_most(left, centre); start < high;) {
        size_t probe = (start + high) / 2;
        if (is_before(vm, &rows[mirror - 1 - probe], &rows[probe])) {
            high = probe;
        } else {
            start = probe + 1;
        }
    }
    rotate(rows + start, rows + left, rows + mirror - start);
    sym_merge(vm, rows, start, centre);
    sym_merge(vm, rows + centre, mirror - start - centre, count - centre);
}

void jstd_sort_rows(jn_vm *vm, jstd_keyed *rows, size_t count) {
    if (rank_numbers(rows, count) || rank_strings(vm, rows, count)) {
        sort_ranked(vm, rows, count);
        return;
    }
    enum { BLOCK = 20 };
    for (size_t i = 1; i < count; i++)
        for (size_t j = i; j % BLOCK > 0 && is_before(vm, &rows[j], &rows[j - 1]); j--)
            reverse(rows + j - 1, rows + j + 1);
    for (size_t run = BLOCK; run < count; run *= 2)
        for (size_t at = 0; at < count; at += 2 * run)
            sym_merge(vm, rows + at, run, at_most(2 * run, count - at));
}
