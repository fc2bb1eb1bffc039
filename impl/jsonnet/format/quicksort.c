// Orson Peters's pattern-defeating quicksort, in the order of comparisons and exchanges that Go's sort.Slice
// gives it. jsonnetfmt sorts imports with that, and any other order would put two of one path elsewhere.
// docs/credits.md has the sources.
#include "jsonnet/format/quicksort.h"

enum { SHORT_RUN = 12, LONG_RUN = 50, REPAIRS = 5, ALL_REVERSED = 12 };

typedef jfmt_keyed item;

static bool before(const item *a, const item *b) {
    return ls_text_compare(a->key, b->key) < 0;
}

static void swap(item *a, item *b) {
    item held = *a;
    *a = *b;
    *b = held;
}

static void sink_left(const item *first, item *at) {
    for (; at > first && before(at, at - 1); at--) swap(at, at - 1);
}

static void heap_sort(item *heap, size_t count) {
    for (size_t unbuilt = (count + 1) / 2; count > 1;) {
        if (unbuilt)
            unbuilt--;
        else
            swap(heap, heap + --count);
        for (size_t at = unbuilt, child; (child = 2 * at + 1) < count; at = child) {
            child += child + 1 < count && before(heap + child, heap + child + 1);
            if (!before(heap + at, heap + child)) break;
            swap(heap + at, heap + child);
        }
    }
}

// The median of three, by a bubble sort whose exchanges are counted.
static item *median(item *a, item *b, item *c, int *exchanges) {
    item *three[] = {a, b, c};
    for (int step = 0; step < 3; step++) {
        item **pair = three + step % 2, *left = pair[0];
        if (!before(pair[1], left)) continue;
        pair[0] = pair[1];
        pair[1] = left;
        ++*exchanges;
    }
    return three[1];
}

static item *choose_pivot(item *run, size_t count, int *exchanges) {
    item *samples[3];
    for (size_t i = 0; i < 3; i++) {
        item *at = run + count / 4 * (i + 1);
        samples[i] = count < LONG_RUN ? at : median(at - 1, at, at + 1, exchanges);
    }
    return median(samples[0], samples[1], samples[2], exchanges);
}

static void shuffle_middle(item *run, size_t count) {
    uint64_t bits = count, mask = UINT64_MAX >> __builtin_clzll(count);
    for (size_t i = 0; i < 3; i++) {
        bits ^= bits << 13;
        bits ^= bits >> 7;
        bits ^= bits << 17;
        swap(run + count / 4 * 2 - 1 + i, run + (bits & mask) % count);
    }
}

// Tries to finish a run that is nearly in order.
static bool repair(const item *all, item *run, item *end) {
    item *at = run + 1;
    for (int repairs = 0; repairs < REPAIRS; repairs++) {
        while (at < end && !before(at, at - 1)) at++;
        if (at == end || end - run < LONG_RUN) return at == end;
        swap(at, at - 1);
        if (at - run >= 2) sink_left(all, at - 1);
        for (item *next = at + 1; next < end && before(next, next - 1); next++) swap(next, next - 1);
    }
    return false;
}

// Moves the items below the pivot at `run` (or those not above it) to the left. Returns the first on the
// right.
static item *partition(item *run, item *end, bool with_equals, bool *moved) {
    for (item *left = run + 1, *right = end;; swap(left++, --right), *moved = true) {
        while (left < right && (with_equals ? !before(run, left) : before(left, run))) left++;
        while (left < right && (with_equals ? before(run, right - 1) : !before(right - 1, run))) right--;
        if (left == right) return left;
    }
}

// After `chances` lopsided partitions, heap sort takes over.
static void sort_run(const item *all, item *run, item *end, int chances) {
    for (bool lopsided = false, moved = false; end - run > SHORT_RUN;) {
        size_t count = (size_t)(end - run);
        if (!chances) {
            heap_sort(run, count);
            return;
        }
        if (lopsided) shuffle_middle(run, count);
        chances -= lopsided;

        int exchanges = 0;
        item *pivot = choose_pivot(run, count, &exchanges);
        if (exchanges == ALL_REVERSED) {
            for (size_t i = 0; i < count / 2; i++) swap(run + i, end - 1 - i);
            pivot = end - 1 - (pivot - run);
        }
        if (!lopsided && !moved && exchanges % ALL_REVERSED == 0 && repair(all, run, end)) return;

        bool repeats_last_pivot = run > all && !before(run - 1, pivot), moved_now = false;
        swap(run, pivot);
        item *right = partition(run, end, repeats_last_pivot, &moved_now);
        if (repeats_last_pivot) {
            run = right;
            continue;
        }
        pivot = right - 1;
        swap(run, pivot);
        moved = moved_now;
        bool left_is_smaller = pivot - run < end - pivot;
        lopsided = (size_t)(left_is_smaller ? pivot - run : end - pivot) < count / 8;
        sort_run(all, left_is_smaller ? run : right, left_is_smaller ? pivot : end, chances);
        *(left_is_smaller ? &run : &end) = left_is_smaller ? right : pivot;
    }
    for (item *at = run; at < end; at++) sink_left(run, at);
}

void jfmt_quicksort(jfmt_keyed *items, size_t count) {
    if (count) sort_run(items, items, items + count, 64 - __builtin_clzll(count));
}
