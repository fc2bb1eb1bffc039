lockstep_add_language(yaml LINK lockstep_yaml)
