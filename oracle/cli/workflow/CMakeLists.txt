lockstep_add_command(lockstep-workflow SOURCES files.c main.c show.c LINK lockstep_context_file lockstep_workflow)
