lockstep_add_language(yaml SOURCES yaml.c LINK lockstep_yaml)
