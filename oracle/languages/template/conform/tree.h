// A case's files on disk, where a command or the filesystem loader can read them.
#ifndef LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_TREE_H
#define LOCKSTEP_LANGUAGES_TEMPLATE_CONFORM_TREE_H

#include "sides/per_case.h"

// Both names are relative to the root.
typedef struct tree_link {
    const char *name, *target;
    bool is_symbolic;
} tree_link;

typedef struct link_list {
    const tree_link *items;
    size_t count;
} link_list;

// Whether `name` lies below the root, and is spelled as the loader would ask for it.
bool tree_is_name(const char *name);

// Whether a file of this name says what a case is and expects, rather than being one of its inputs.
bool tree_describes_case(const char *name);

// Writes the entry template, the other files and the links below `root`. Files that a file system cannot
// hold set `out->unsupported`. False, having said why, on any other failure.
bool tree_write(const char *root, const request *files, link_list links, ls_arena *arena, launch *out);

// A request's options, as the command line spells them; NULL where it has none.
typedef struct tree_options {
    const char *delimiters, *indent;
} tree_options;

// False if the contract has no such option or value.
bool tree_read_options(const request *asked, ls_arena *arena, tree_options *out);

// A command that is not told the time reads the clock, where a case expects 0. This gives the environment
// that tells it; `data` is NULL if the case's own will do.
lockstep_text tree_fixed_environment(const request *asked, ls_arena *arena);

#endif
