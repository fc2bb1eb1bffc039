# The harness has no coverage instrumentation, so its readers are compiled again here, with it.
set(readers store/finding.c store/fixture.c store/known.c sides/link.c store/recording.c store/results.c
            model/answer.c model/json.c model/request.c model/request_text.c)
list(TRANSFORM readers PREPEND "${PROJECT_SOURCE_DIR}/oracle/")
add_library(instrumented_readers OBJECT ${readers})
target_link_libraries(instrumented_readers PUBLIC lockstep_languages lockstep_causes)
set_target_properties(instrumented_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
lockstep_instrument(instrumented_readers)

add_executable(fuzz-readers readers.c)
target_include_directories(fuzz-readers PRIVATE ..)
target_link_libraries(fuzz-readers PRIVATE instrumented_readers ${LOCKSTEP_FUZZER_LIBRARY})
