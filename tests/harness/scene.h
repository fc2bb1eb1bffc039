// A user's folder in which tests run `lockstep`, and what it leaves there.
#ifndef LOCKSTEP_TESTS_HARNESS_SCENE_H
#define LOCKSTEP_TESTS_HARNESS_SCENE_H

#include "store/results.h"
#include "support/support.h"

// Moves to a new, empty folder.
void scene_begin(void);

const char *scene_path(const char *name);
void scene_write(const char *name, const char *contents);

// Writes each input as a file of its own into inputs/, in this order.
void scene_write_inputs(const char *const *inputs);
#define scene_inputs(...) scene_write_inputs((const char *const[]){__VA_ARGS__, NULL})

// Writes the numbers from 1 to `count` as the cases of inputs.jsonl.
void scene_write_numbers(int count);

test_outcome scene_run(const char *const *words);
#define lockstep(...) scene_run((const char *const[]){"lockstep", __VA_ARGS__, NULL})
#define shell(script) scene_run((const char *const[]){"sh", "-c", (script), NULL})

// The name of a side that has `fault` on inputs that hold `trigger`; see mock_adapter.c.
const char *faulty(const char *fault, const char *trigger);
const char *faulty_command(const char *fault, const char *trigger); // the same as a `cli:` side

// What a run left in the folder `name`, valid until the next call.
const results *scene_results(const char *name);
#define last_diff() scene_results("lockstep-out/diff")

#define assert_exit(outcome, expected) scene_assert_exit((outcome), (expected), __FILE__, __LINE__)
test_outcome scene_assert_exit(test_outcome outcome, int expected, const char *file, int line);

// Waits until the process whose id is in this file has ended.
void assert_ended(const char *id_file);

// A set-up failure, with `part` in its message.
#define assert_refused(outcome, part) assert_contains(assert_exit((outcome), 2).err, (part))

#endif
