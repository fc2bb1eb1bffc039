# These run nothing that this build compiles, so once is enough.
if(LOCKSTEP_SANITIZE)
  return()
endif()
foreach(tool build ci lint oracles packages)
  add_test(NAME tools_${tool} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_${tool}.sh"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
