foreach(part forms page)
  add_test(NAME report_${part} COMMAND python3 -B -m unittest test_${part}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(report_${part} PROPERTIES ENVIRONMENT "LOCKSTEP_BIN_DIR=${LOCKSTEP_BIN_DIR}" TIMEOUT 300)
endforeach()
