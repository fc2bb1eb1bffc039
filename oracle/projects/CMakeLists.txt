# The harness finds these readers through corpus_reader_of, and they are built on the harness: one library.
target_sources(lockstep_harness PRIVATE jsonnet.c table.c workflows.c)
target_link_libraries(lockstep_harness PRIVATE lockstep_jsonnet lockstep_yaml)
