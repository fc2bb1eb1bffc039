lockstep_add_command(lockstep-jsonnet SOURCES main.c memory.c multi.c LINK lockstep_jsonnet lockstep_go_style)
