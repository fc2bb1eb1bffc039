add_library(lockstep_test_jsonnet_std STATIC check.c)
target_link_libraries(lockstep_test_jsonnet_std PUBLIC lockstep_test_support lockstep_jsonnet)

foreach(part frames limits members)
  lockstep_add_test(jsonnet_std_${part} SOURCES ${part}.c LINK lockstep_test_jsonnet_std)
endforeach()
lockstep_add_test(jsonnet_descriptor SOURCES descriptor.c LINK lockstep_languages)
lockstep_add_test(jsonnet_std_reach SOURCES reach.c LINK lockstep_languages lockstep_hunt)
# It measures the grammar, so once is enough.
set_tests_properties(jsonnet_std_reach PROPERTIES DISABLED ${LOCKSTEP_SANITIZE})
