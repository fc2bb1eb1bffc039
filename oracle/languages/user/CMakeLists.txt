lockstep_add_language(user)
