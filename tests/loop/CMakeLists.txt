foreach(part baseline export project relax)
  lockstep_add_test(loop_${part} SOURCES ${part}.c LINK lockstep_test_scene NEEDS lockstep mock-adapter)
endforeach()

# add_script_test(NAME SCRIPT [argument...])
function(add_script_test name script)
  add_test(NAME loop_${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" $<TARGET_FILE_DIR:lockstep> ${ARGN})
  set_tests_properties(loop_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# These spend their time in starting programs, so once is enough.
if(NOT LOCKSTEP_SANITIZE)
  foreach(consumer pytest go cargo)
    add_script_test(consumer_${consumer} test_consumers.py Consumers.test_${consumer})
  endforeach()
endif()

if(TARGET hunter-libfuzzer)
  lockstep_add_test(loop_distil SOURCES distil.c LINK lockstep_test_scene NEEDS lockstep mock-adapter hunter-libfuzzer)
  if(NOT LOCKSTEP_SANITIZE)
    add_script_test(tutorial test_tutorial.py)
    add_script_test(action test_action.py)
  endif()
endif()
