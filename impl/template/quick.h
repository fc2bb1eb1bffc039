// Runs the tags that most of a page is made of, with the state of the render held in registers: echoes and
// tests of `name` or `name.member`, the ends of branches, and loops over lists. It raises no error and
// allocates nothing. A tag that needs more is left, untouched, to render.c.
#ifndef LOCKSTEP_TEMPLATE_QUICK_H
#define LOCKSTEP_TEMPLATE_QUICK_H

#include "template/render.h"

// Notes in each tag of a template, once that is complete, how it can be run quickly.
void ls_tpl_plan_quick_runs(lockstep_template *parsed);

// Returns the first tag, from `tag` on, that it has not run.
const tpl_tag *ls_tpl_run_quickly(tpl_render *self, const tpl_tag *tag);

#endif
