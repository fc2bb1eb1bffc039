lockstep_add_command(lockstep-expr SOURCES main.c LINK lockstep_context_file lockstep_expr)
