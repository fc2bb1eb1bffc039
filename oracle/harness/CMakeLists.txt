add_library(lockstep_harness STATIC
  adapters.c check.c clock.c compare.c console.c corpus.c diff.c digest.c files.c finding.c fixture.c known.c link.c
  pair.c paths.c per_case.c process.c recording.c request_map.c results.c show.c side.c side_adapter.c side_cli.c
  side_engine.c side_recorded.c table.c tally.c triage.c
  reduce/cause.c reduce/diagnosis.c reduce/edit_text.c reduce/edit_tree.c reduce/explainer.c reduce/judge.c
  reduce/reducer.c reduce/symptom.c reduce/traits.c)
target_link_libraries(lockstep_harness PUBLIC lockstep_languages PkgConfig::ZLIB Threads::Threads)

file(RELATIVE_PATH data_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/lockstep")
file(RELATIVE_PATH hunters_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/lockstep")
set_property(SOURCE paths.c PROPERTY COMPILE_DEFINITIONS "LOCKSTEP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "LOCKSTEP_DATA_FROM_BIN=\"${data_from_bin}\"" "LOCKSTEP_HUNTERS_FROM_BIN=\"${hunters_from_bin}\"")
set_source_files_properties(side_engine.c PROPERTIES COMPILE_DEFINITIONS "LOCKSTEP_VERSION=\"${PROJECT_VERSION}\"")
