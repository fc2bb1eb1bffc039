lockstep_add_command(lockstep-jsonnet-lint SOURCES main.c LINK lockstep_go_style lockstep_jsonnet_lint)
