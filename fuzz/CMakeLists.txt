add_library(lockstep_breeder STATIC mutator/breeder.c mutator/contexts.c)
target_include_directories(lockstep_breeder PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(lockstep_breeder PUBLIC lockstep_languages lockstep_hunt)
lockstep_embed(lockstep_breeder embedded_contexts "${PROJECT_SOURCE_DIR}/corpora/*/context.json")

# Each targets/LANG.c or targets/LANG_TOPIC.c is a fuzz target for the engine LANG. Its input is the text
# form of a case (model/request.h).
function(add_fuzz_targets)
  add_custom_target(fuzz-targets)
  file(GLOB sources CONFIGURE_DEPENDS targets/*.c)
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    string(REGEX MATCH "^[a-z]+" language "${name}")
    add_executable(fuzz-${name} "${source}" mutator/language.c mutator/libfuzzer.c mutator/sanitizers.c)
    target_link_libraries(fuzz-${name} PRIVATE lockstep_breeder lockstep_${language} ${LOCKSTEP_FUZZER_LIBRARY})
    target_compile_definitions(fuzz-${name} PRIVATE LOCKSTEP_FUZZ_TARGET="${name}"
                               LOCKSTEP_FUZZ_LANGUAGE=${language}_language)
    target_compile_options(fuzz-${name} PRIVATE -UNDEBUG)
    if(LOCKSTEP_FUZZER STREQUAL "external")
      set_target_properties(fuzz-${name} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
    add_dependencies(fuzz-targets fuzz-${name})
    set_property(GLOBAL APPEND PROPERTY LOCKSTEP_FUZZ_TARGETS ${name})
  endforeach()
endfunction()

if(LOCKSTEP_SANITIZE AND LOCKSTEP_FUZZER STREQUAL "libfuzzer")
  add_subdirectory(readers)
  add_subdirectory(grammars)
endif()

# A hunter needs the engines compiled a second time, by its fuzzer's compiler: that is a build of its own.
function(add_hunter_build fuzzer compiler)
  ExternalProject_Add(hunter-${fuzzer}
    SOURCE_DIR "${PROJECT_SOURCE_DIR}" BINARY_DIR "${PROJECT_BINARY_DIR}/hunter-${fuzzer}"
    CMAKE_ARGS "-DCMAKE_C_COMPILER=${compiler}" -DLOCKSTEP_FUZZER=${fuzzer} -DLOCKSTEP_TESTS=OFF
               "-DLOCKSTEP_BIN_DIR=${LOCKSTEP_BIN_DIR}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS=
               "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" -DCMAKE_RULE_MESSAGES=OFF
    BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target lockstep-hunter-${fuzzer}
    BUILD_ALWAYS ON INSTALL_COMMAND "" USES_TERMINAL_BUILD ON LOG_CONFIGURE ON LOG_OUTPUT_ON_FAILURE ON)
endfunction()

if(LOCKSTEP_FUZZER STREQUAL "external")
  enable_language(CXX)
  add_fuzz_targets()
elseif(LOCKSTEP_FUZZER)
  add_fuzz_targets()
  lockstep_add_command(lockstep-hunter-${LOCKSTEP_FUZZER} SOURCES hunter/hunter.c hunter/${LOCKSTEP_FUZZER}.c
                       LINK lockstep_breeder Threads::Threads ${LOCKSTEP_FUZZER_LIBRARY})
  if(LOCKSTEP_FUZZER STREQUAL "libfuzzer")
    foreach(hook cmp1 cmp4 cmp8 const_cmp1 const_cmp4 const_cmp8 switch)
      target_link_options(lockstep-hunter-libfuzzer PRIVATE LINKER:--wrap=__sanitizer_cov_trace_${hook})
    endforeach()
    # It reads the same instrumentation, but is no fuzzer.
    lockstep_add_command(lockstep-distiller SOURCES distiller/main.c distiller/cover.c distiller/features.c
                         LINK lockstep_breeder)
    add_dependencies(lockstep-hunter-libfuzzer lockstep-distiller)
    add_custom_target(hunter-libfuzzer DEPENDS lockstep-hunter-libfuzzer)
  endif()
  # For clang-tidy, which reads this build's commands.
  add_library(afl_sources OBJECT EXCLUDE_FROM_ALL hunter/afl.c mutator/afl.c)
  target_link_libraries(afl_sources PRIVATE lockstep_breeder)
else()
  # afl-fuzz loads it, so it has no instrumentation and no sanitizer.
  add_library(lockstep-afl-mutator MODULE mutator/afl.c)
  target_link_libraries(lockstep-afl-mutator PRIVATE lockstep_breeder)
  target_link_options(lockstep-afl-mutator PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  set_target_properties(lockstep-afl-mutator PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${LOCKSTEP_BIN_DIR}")
endif()

if(LOCKSTEP_HUNTERS AND NOT LOCKSTEP_FUZZER)
  include(ExternalProject)
  find_program(LOCKSTEP_CLANG clang)
  find_program(LOCKSTEP_AFL_CLANG afl-clang-fast)
  if(LOCKSTEP_CLANG)
    execute_process(COMMAND "${LOCKSTEP_CLANG}" -print-resource-dir OUTPUT_VARIABLE resources
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(GLOB runtime CONFIGURE_DEPENDS "${resources}/lib/*/libclang_rt.fuzzer*")
  endif()
  if(runtime)
    add_hunter_build(libfuzzer "${LOCKSTEP_CLANG}")
  else()
    message(WARNING "There is no clang with libFuzzer, so `lockstep hunt` will not work.")
  endif()
  if(LOCKSTEP_AFL_CLANG)
    add_hunter_build(afl "${LOCKSTEP_AFL_CLANG}")
    add_dependencies(hunter-afl lockstep-afl-mutator)
  endif()
endif()
