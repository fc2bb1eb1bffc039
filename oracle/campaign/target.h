// Lockstep's own fuzz targets, fuzz/targets/NAME.c, and the programs that a checkout builds of each.
#ifndef LOCKSTEP_CAMPAIGN_TARGET_H
#define LOCKSTEP_CAMPAIGN_TARGET_H

#include "campaign/child.h"
#include "model/language.h"

// What one input may take, as on OSS-Fuzz; and the same as libFuzzer's flags.
enum { TARGET_TIMEOUT_SECONDS = 25 };
#define TARGET_LIMITS "-timeout=25", "-rss_limit_mb=2560"

typedef struct target {
    const char *name; // LANG or LANG_TOPIC
    const language *lang;
    const char *build; // the checkout's build folder, as a full path
} target;

typedef enum target_build { BUILT_FOR_LIBFUZZER, BUILT_FOR_AFL, BUILT_FOR_COVERAGE } target_build;

// Ends with NULL.
const char *const *target_names(ls_arena *arena);

// False if there is none of that name, or `build` is NULL.
bool target_find(const char *name, const char *build, target *out);

const char *target_program(const target *self, target_build kind, ls_arena *arena);

// NULL, or a sentence saying that it is not built.
const char *target_lack(const target *self, target_build kind, ls_arena *arena);

// Runs a target that is to merge or to minimise, in `folder`. For that libFuzzer starts itself again through
// a shell, with nothing quoted, so `flags` must name no path with odd characters. `setting` is a NAME=VALUE.
child_result target_run_in(const char *program, const char *folder, const char *const *flags,
                           const char *setting, double seconds, ls_arena *arena);

#endif
