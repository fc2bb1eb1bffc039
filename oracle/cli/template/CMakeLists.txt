lockstep_add_command(lockstep-template SOURCES main.c LINK lockstep_template)
