// Template commands for tests: the real one, and scripts that break the contract in one way.
#ifndef LOCKSTEP_TESTS_CONFORM_COMMANDS_H
#define LOCKSTEP_TESTS_CONFORM_COMMANDS_H

#include "harness/scene.h"

#define SOUND "contract:lockstep-template"

// The name of a side that runs `script` for the subcommands that `wanted` matches, and is sound otherwise.
static inline const char *altered(const char *wanted, const char *script) {
    scene_write(
        "my tools/altered",
        test_format("case $1 in %s) %s ;; *) exec lockstep-template \"$@\" ;; esac\n", wanted, script));
    return "contract:sh 'my tools/altered'";
}

// The same, with its output passed through sed.
static inline const char *edited(const char *wanted, const char *edit) {
    return altered(
        wanted,
        test_format("lockstep-template \"$@\" >.output || exit; LC_ALL=C exec sed '%s' .output", edit));
}

#endif
