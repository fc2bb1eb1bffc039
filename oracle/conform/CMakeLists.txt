# The harness opens these sides and reads these cases, and they are built on the harness: one library.
target_sources(lockstep_harness PRIVATE
  audit.c check.c contender.c new_case.c runner.c side_contract.c side_spec.c suite.c suite_list.c tree.c
  update.c)
target_link_libraries(lockstep_harness PRIVATE lockstep_template)
