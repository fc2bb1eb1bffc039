lockstep_add_language(yaml SOURCES spans.c yaml.c LINK lockstep_yaml)
