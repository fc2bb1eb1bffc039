# Builds with flags of their own (coverage, threads) make libraries that a plain compiler cannot link.
if(TARGET man-pages AND NOT CMAKE_C_FLAGS)
  add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_install.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(install PROPERTIES TIMEOUT 300)
endif()
