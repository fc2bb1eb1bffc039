#ifndef LOCKSTEP_TESTS_JSONNET_STD_CHECK_H
#define LOCKSTEP_TESTS_JSONNET_STD_CHECK_H

#include "support/support.h"

#include <lockstep/jsonnet.h>

// The expression's std.toString is `expected`; or it raises an error with that message.
#define gives(source, expected) check_outcome(source, LOCKSTEP_JSONNET_OK, expected "\n", __FILE__, __LINE__)
#define fails(source, expected)                                                                              \
    check_outcome(source, LOCKSTEP_JSONNET_RUNTIME_ERROR, expected, __FILE__, __LINE__)

void check_outcome(const char *source, lockstep_jsonnet_status status, const char *expected, const char *file,
                   int line);

typedef struct ending {
    lockstep_jsonnet_status status;
    lockstep_stop stop;
    bool has_overflowed;
} ending;

ending ending_of(const char *source, const lockstep_jsonnet_options *options);

#endif
