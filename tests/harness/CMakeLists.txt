add_executable(mock-adapter mock_adapter.c)
target_link_libraries(mock-adapter PRIVATE lockstep_languages)

add_library(lockstep_test_scene STATIC scene.c)
target_link_libraries(lockstep_test_scene PUBLIC lockstep_test_support lockstep_languages lockstep_causes)
target_compile_definitions(lockstep_test_scene PRIVATE MOCK_ADAPTER="$<TARGET_FILE:mock-adapter>")

foreach(part adapters causes check cli commands compare corpora diff lapses losses merging passes reduce vote)
  lockstep_add_test(harness_${part} SOURCES ${part}.c LINK lockstep_test_scene NEEDS lockstep mock-adapter)
endforeach()
add_dependencies(test_harness_cli lockstep-jsonnet)
add_dependencies(test_harness_passes lockstep-expr lockstep-template)

add_library(lockstep_test_misbehaviour STATIC misbehaviour.c)
target_link_libraries(lockstep_test_misbehaviour PUBLIC lockstep_test_scene)
# It starts hundreds of processes, which is slow with sanitizers; the tests above take the same paths.
if(NOT LOCKSTEP_SANITIZE)
  lockstep_add_test(harness_property_diff SOURCES property_diff.c LINK lockstep_test_misbehaviour
                    NEEDS lockstep mock-adapter)
endif()
if(TARGET hunter-libfuzzer)
  lockstep_add_test(harness_property_hunt SOURCES property_hunt.c LINK lockstep_test_misbehaviour
                    NEEDS lockstep lockstep-jsonnet mock-adapter hunter-libfuzzer)
  lockstep_add_test(harness_hunt SOURCES hunt.c LINK lockstep_test_scene NEEDS lockstep mock-adapter hunter-libfuzzer)
  add_dependencies(test_harness_vote hunter-libfuzzer)
  target_compile_definitions(test_harness_vote PRIVATE HAS_HUNTER)
endif()
lockstep_add_test(harness_schedule SOURCES schedule.c LINK lockstep_hunt)
