lockstep_add_layer(sides LINK lockstep_store)
set_source_files_properties(side_engine.c PROPERTIES COMPILE_DEFINITIONS "LOCKSTEP_VERSION=\"${PROJECT_VERSION}\"")
