# The harness has no coverage instrumentation, so its readers are compiled again here, with it.
set(readers harness/finding.c harness/fixture.c harness/known.c harness/link.c harness/recording.c harness/results.c
            model/answer.c model/json.c model/request.c model/request_text.c)
list(TRANSFORM readers PREPEND "${PROJECT_SOURCE_DIR}/oracle/")
add_library(instrumented_readers OBJECT ${readers})
target_link_libraries(instrumented_readers PUBLIC lockstep_harness)
set_target_properties(instrumented_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
lockstep_instrument(instrumented_readers)

add_executable(fuzz-readers readers.c)
target_include_directories(fuzz-readers PRIVATE ..)
target_link_libraries(fuzz-readers PRIVATE instrumented_readers ${LOCKSTEP_FUZZER_LIBRARY})
