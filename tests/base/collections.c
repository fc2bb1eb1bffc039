#include "support/support.h"

#include "base/hash.h"
#include "base/random.h"
#include "base/sort.h"
#include "base/table.h"

typedef struct ranked {
    uint64_t rank, position;
} ranked;

static bool ranks_before(const void *a, const void *b, void *comparisons) {
    ++*(size_t *)comparisons;
    return ((const ranked *)a)->rank < ((const ranked *)b)->rank;
}

TEST(sorting_is_stable_and_takes_few_comparisons) {
    enum { MOST = 256 };
    ls_random random = {1};
    for (size_t count = 0; count <= MOST; count++) {
        ranked items[MOST], spare[MOST];
        for (size_t i = 0; i < count; i++)
            items[i] = (ranked){count % 3 ? ls_random_below(&random, 1 + count / 2) : count - i, i};
        size_t comparisons = 0;
        ls_sort(items, count, sizeof *items, spare, ranks_before, &comparisons);
        assert_true(comparisons <= 10 * count);
        for (const ranked *item = items + 1; item < items + count; item++)
            assert_true(item[-1].rank < item->rank ||
                        (item[-1].rank == item->rank && item[-1].position < item->position));
    }
}

// The tables of Jsonnet, YAML and templates rely on this: whoever does not know the seed cannot fill one
// slot.
TEST(keys_that_collide_under_one_seed_scatter_in_a_table) {
    enum { KEYS = 500, SLOTS = 1024 };
    ls_arena arena = {0};
    ls_table table = {0};
    for (uint64_t word = 0; table.count < KEYS; word++) {
        lockstep_text key = ls_text((const char *)&word, sizeof word);
        if (ls_hash_text(0, key) % SLOTS != 0) continue;
        assert_null(ls_table_find(&table, key));
        void *item = ls_table_add(&table, &arena, ls_arena_text(&arena, key), 1);
        assert_ptr_equal(ls_table_find(&table, key), item);
    }
    assert_int_equal(table.capacity, SLOTS);
    for (size_t i = 0, run = 0; i < SLOTS; i++) {
        run = table.rows[i].item ? run + 1 : 0;
        assert_true(run < KEYS / 2);
    }
    ls_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable_and_takes_few_comparisons),
        cmocka_unit_test(keys_that_collide_under_one_seed_scatter_in_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
