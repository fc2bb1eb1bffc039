lockstep_add_layer(reduce LINK lockstep_model)
