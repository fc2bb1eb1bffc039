# The kits run nothing of ours but the check, so once is enough.
if(NOT LOCKSTEP_SANITIZE)
  foreach(kit Python Node Go Rust)
    string(TOLOWER ${kit} name)
    add_test(NAME kit_${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_kits.py" $<TARGET_FILE:lockstep> ${kit})
    set_tests_properties(kit_${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
