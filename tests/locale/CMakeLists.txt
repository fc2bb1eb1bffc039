lockstep_add_test(locale SOURCES locale.c LINK lockstep_languages lockstep_hunt)
