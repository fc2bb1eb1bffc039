foreach(part relax)
  lockstep_add_test(loop_${part} SOURCES ${part}.c LINK lockstep_test_scene NEEDS lockstep mock-adapter)
endforeach()
