lockstep_add_command(lockstep-jsonnet SOURCES main.c LINK lockstep_jsonnet lockstep_go_style)
