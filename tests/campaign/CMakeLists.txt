if(LOCKSTEP_SANITIZE)
  add_test(NAME campaign COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/test_campaign.py" $<TARGET_FILE:lockstep>)
  set_tests_properties(campaign PROPERTIES TIMEOUT 600)
endif()
