foreach(part jsonnet workflows)
  lockstep_add_test(projects_${part} SOURCES ${part}.c LINK lockstep_test_scene NEEDS lockstep lockstep-jsonnet)
endforeach()
