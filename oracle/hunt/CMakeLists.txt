# What the hunter programs share with the supervisor.
add_library(lockstep_inputs STATIC inputs.c queue.c sample.c)
target_link_libraries(lockstep_inputs PUBLIC lockstep_languages)

add_library(lockstep_fuzzer STATIC fuzzer.c)
target_link_libraries(lockstep_fuzzer PUBLIC lockstep_inputs lockstep_harness)

add_library(lockstep_hunt STATIC backlog.c hunt.c resume.c scout.c seeds.c)
target_link_libraries(lockstep_hunt PUBLIC lockstep_fuzzer)
