lockstep_add_layer(hunt LINK lockstep_causes)
