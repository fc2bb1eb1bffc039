add_library(lockstep_test_gen STATIC toy.c)
target_link_libraries(lockstep_test_gen PUBLIC lockstep_test_support lockstep_model)

foreach(part abnf generator mutator parser read syntax)
  lockstep_add_test(gen_${part} SOURCES ${part}.c LINK lockstep_test_gen)
endforeach()
lockstep_add_test(gen_languages SOURCES languages.c LINK lockstep_languages lockstep_hunt)
lockstep_add_test(gen_command SOURCES command.c NEEDS lockstep)
