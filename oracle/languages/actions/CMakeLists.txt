lockstep_add_language(actions SOURCES actions.c spans.c LINK lockstep_expr)
