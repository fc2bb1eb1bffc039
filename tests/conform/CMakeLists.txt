foreach(part findings public runner sides suites)
  lockstep_add_test(conform_${part} SOURCES ${part}.c LINK lockstep_test_scene NEEDS lockstep lockstep-template)
endforeach()

# Starting a sanitized command a thousand times is slow, so that build gives whole suites to the engine alone.
foreach(part runner public)
  target_compile_definitions(test_conform_${part} PRIVATE
    "WHOLE_SUITE_IMPL=\"$<IF:$<BOOL:${LOCKSTEP_SANITIZE}>,c,contract:lockstep-template>\"")
endforeach()
if(TARGET hunter-libfuzzer)
  add_dependencies(test_conform_findings hunter-libfuzzer)
  target_compile_definitions(test_conform_findings PRIVATE HAS_HUNTER=1)
else()
  target_compile_definitions(test_conform_findings PRIVATE HAS_HUNTER=0)
endif()
