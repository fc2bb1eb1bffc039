add_library(lockstep_test_support STATIC support.c)
target_include_directories(lockstep_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(lockstep_test_support PUBLIC lockstep_base PkgConfig::CMOCKA Threads::Threads)
target_compile_definitions(lockstep_test_support PUBLIC LOCKSTEP_BIN_DIR="${LOCKSTEP_BIN_DIR}")
