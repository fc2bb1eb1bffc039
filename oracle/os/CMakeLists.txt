lockstep_add_layer(os LINK lockstep_model Threads::Threads)
