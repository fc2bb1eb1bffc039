// The project file, lockstep.json: a maintainer's implementations by name, and the checks that they must
// pass. It is found in the working folder or above it. docs/project.md describes it.
//
// There is one project for the whole program. It is read when it is first asked for, and lasts to the end.
#ifndef LOCKSTEP_STORE_PROJECT_H
#define LOCKSTEP_STORE_PROJECT_H

#include "model/compare.h"

#define PROJECT_FILE "lockstep.json"

typedef struct project_implementation {
    const char *name;
    const char *command; // as --impl takes it, such as "cli:./mine {file}"; it runs in the project's folder
} project_implementation;

// Its paths lead from the working folder. Its lists end with NULL.
typedef struct project_check {
    const char *name; // fit for a file name; no other check has it
    const language *lang;
    const char *op;           // NULL for the default
    const char *const *impls; // at least one
    const char *against;      // NULL to take the reference: recorded in a diff, and live or `c` in a hunt
    const char *const *corpus, *const *libraries;
    const char *without; // grammar features, with commas between; may be NULL
    bool has_level, has_max_skipped;
    compare_level level;
    double max_skipped;
    double timeout; // 0 for the default
    relaxations relaxed;
} project_check;

typedef struct project {
    const char *path; // NULL if there is no project file, and then the lists are empty
    LIST(project_implementation) implementations;
    LIST(project_check) checks;
    ls_arena arena;
} project;

// The way from the working folder to the project's: "" if they are one, or such as "../../". NULL if there is
// no project file. It reads nothing, and any thread may call it.
const char *project_folder(void);

// NULL, having said why, if the file is wrong. The first call loads languages (model/language.h).
const project *project_current(void);

// Makes the project's folder the working folder, so that all paths are as the file has them. Call it before
// project_current. NULL, having said why, if there is no project or it is wrong.
const project *project_enter(void);

// The implementation with this name or this command, or NULL.
const project_implementation *project_find(const project *self, const char *name_or_command);

// NULL, or why an implementation cannot be called so.
const char *project_check_name(const char *name);

// Whether it starts with a form, such as cli: or exec:.
bool project_has_form(const char *command);

// Reads any project file, whose paths lead from `folder`. Says why when it fails. Free it either way.
bool project_read(const char *path, const char *folder, project *out);
void project_free(project *self);

#endif
