// -m: writes each document of a result to a file, and lists the files.
#ifndef LOCKSTEP_CLI_JSONNET_MULTI_H
#define LOCKSTEP_CLI_JSONNET_MULTI_H

#include <lockstep/jsonnet.h>

typedef struct multi_options {
    const char *folder;
    const char *list_file; // NULL for stdout
    bool makes_folders, omits_newline;
    bool is_confined; // as in go-jsonnet v0.22.0, no file may lie outside the folder
} multi_options;

// A file that would not change is left alone, so that make does not see it as new. A failure ends the
// program.
void multi_write(const multi_options *options, const lockstep_jsonnet_result *result);

#endif
