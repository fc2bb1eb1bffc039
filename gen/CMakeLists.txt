add_library(lockstep_gen STATIC edit.c generator.c grammar.c mutate_text.c mutate_tree.c mutator.c read.c syntax.c)
target_include_directories(lockstep_gen PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_gen PUBLIC lockstep_base PRIVATE lockstep_fromjson)
lockstep_embed(lockstep_gen grammar_sources "${CMAKE_CURRENT_SOURCE_DIR}/grammars/*.grammar")

add_subdirectory(tables)
