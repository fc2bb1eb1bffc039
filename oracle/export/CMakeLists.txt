lockstep_add_layer(export LINK lockstep_sides)
