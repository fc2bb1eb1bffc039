foreach(part runner sides suites)
  lockstep_add_test(conform_${part} SOURCES ${part}.c LINK lockstep_test_scene NEEDS lockstep lockstep-template)
endforeach()

# The public suite is skipped where it is absent.
lockstep_add_test(conform_public SOURCES public.c LINK lockstep_test_scene NEEDS lockstep lockstep-template)
