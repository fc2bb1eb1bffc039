lockstep_add_language(actions SOURCES actions.c LINK lockstep_expr)
