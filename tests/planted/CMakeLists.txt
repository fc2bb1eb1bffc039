# These run nothing that this build compiles, so once is enough.
if(LOCKSTEP_SANITIZE)
  return()
endif()
add_test(NAME planted_faults_fit COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/planted.py" --check)
add_test(NAME planted_causes_fit COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/causes.py" --check)
add_test(NAME planted_scoring COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_scoring.py")
