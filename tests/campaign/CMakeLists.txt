add_library(lockstep_test_night STATIC nights.c)
target_link_libraries(lockstep_test_night PUBLIC lockstep_test_scene lockstep_campaign)
target_compile_definitions(lockstep_test_night PUBLIC CAMPAIGN_TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
  TOYS="${CMAKE_CURRENT_BINARY_DIR}" AFL_MUTATOR="${LOCKSTEP_BIN_DIR}/lockstep-afl-mutator.so")

lockstep_add_test(campaign_merge SOURCES merge.c LINK lockstep_test_night NEEDS lockstep mock-adapter)
lockstep_add_test(campaign_plan SOURCES plan.c LINK lockstep_test_night NEEDS lockstep mock-adapter)

if(LOCKSTEP_SANITIZE)
  add_executable(toy-target toy_target.c toy_mutator.c)
  target_compile_options(toy-target PRIVATE -fsanitize=fuzzer-no-link -fprofile-instr-generate -fcoverage-mapping)
  target_link_libraries(toy-target PRIVATE lockstep_breeder -fsanitize=fuzzer -fprofile-instr-generate)
  lockstep_add_test(campaign_targets SOURCES targets.c LINK lockstep_test_night NEEDS lockstep toy-target)
elseif(TARGET hunter-libfuzzer)
  lockstep_add_test(campaign_hunts SOURCES hunts.c LINK lockstep_test_night NEEDS lockstep mock-adapter hunter-libfuzzer)
endif()

if(TARGET hunter-afl AND TARGET hunter-libfuzzer)
  set(toy "${CMAKE_CURRENT_SOURCE_DIR}/toy_target.c")
  add_custom_command(OUTPUT toy-afl toy-libfuzzer DEPENDS "${toy}" VERBATIM
    COMMAND env AFL_QUIET=1 AFL_LLVM_CMPLOG=1 "${LOCKSTEP_AFL_CLANG}" -fsanitize=fuzzer "${toy}" -o toy-afl
    COMMAND "${LOCKSTEP_CLANG}" -fsanitize=fuzzer "${toy}" -o toy-libfuzzer)
  add_custom_target(toys DEPENDS toy-afl toy-libfuzzer)
  lockstep_add_test(campaign_afl SOURCES afl.c LINK lockstep_test_night NEEDS lockstep toys lockstep-afl-mutator)
endif()
