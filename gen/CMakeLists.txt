add_library(lockstep_gen STATIC abnf.c automaton.c edit.c generator.c grammar.c load.c mutate_text.c mutate_tree.c
                                mutator.c near_miss.c parser.c plain.c probe.c read.c shortest.c spans.c syntax.c)
target_include_directories(lockstep_gen PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_gen PUBLIC lockstep_base PRIVATE lockstep_fromjson)
lockstep_embed(lockstep_gen grammar_sources "${CMAKE_CURRENT_SOURCE_DIR}/grammars/*.grammar")

add_subdirectory(tables)
