# What the hunter programs share with the supervisor.
add_library(lockstep_inputs STATIC inputs.c sample.c)
target_link_libraries(lockstep_inputs PUBLIC lockstep_languages)
