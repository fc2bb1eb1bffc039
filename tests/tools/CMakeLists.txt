foreach(tool packages oracles)
  add_test(NAME tools_${tool} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_${tool}.sh"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
