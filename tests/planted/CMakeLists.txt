add_test(NAME planted_faults_fit COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/planted.py" --check)
