file(GLOB grammars CONFIGURE_DEPENDS grammars/*.grammar)
add_custom_command(OUTPUT grammar_sources.c DEPENDS ${grammars} embed.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=grammar_sources.c "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/grammars"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")

add_library(lockstep_gen STATIC edit.c generator.c grammar.c mutate_text.c mutate_tree.c mutator.c read.c
                                syntax.c "${CMAKE_CURRENT_BINARY_DIR}/grammar_sources.c")
target_include_directories(lockstep_gen PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_gen PUBLIC lockstep_base)

add_subdirectory(tables)
