# gen/ has no coverage instrumentation, so it is compiled again here, with it.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/gen/*.c")
add_library(instrumented_gen OBJECT ${sources})
target_link_libraries(instrumented_gen PUBLIC lockstep_gen lockstep_fromjson)
set_target_properties(instrumented_gen PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
lockstep_instrument(instrumented_gen)

add_executable(fuzz-grammars grammars.c)
target_include_directories(fuzz-grammars PRIVATE ..)
target_link_libraries(fuzz-grammars PRIVATE instrumented_gen lockstep_model ${LOCKSTEP_FUZZER_LIBRARY})
target_compile_options(fuzz-grammars PRIVATE -UNDEBUG)
