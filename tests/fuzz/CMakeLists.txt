# The test replay_NAME runs its language's seeds and regressions through the target fuzz-NAME.
get_property(names GLOBAL PROPERTY LOCKSTEP_FUZZ_TARGETS)
if(NOT names)
  return()
endif()

add_executable(test_fuzz_replay replay.c)
target_link_libraries(test_fuzz_replay PRIVATE lockstep_test_support lockstep_model)
foreach(name IN LISTS names)
  string(REGEX MATCH "^[a-z]+" language "${name}")
  add_test(NAME replay_${name} COMMAND test_fuzz_replay $<TARGET_FILE:fuzz-${name}> corpora/${language}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(replay_${name} PROPERTIES TIMEOUT 300)
endforeach()

foreach(name readers grammars)
  if(TARGET fuzz-${name})
    add_test(NAME replay_${name} COMMAND test_fuzz_replay $<TARGET_FILE:fuzz-${name}> fuzz/${name}
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endif()
endforeach()
