add_library(workflow_rig STATIC rig.c)
target_link_libraries(workflow_rig PUBLIC lockstep_test_support lockstep_workflow)

foreach(part api calls language limits written)
  lockstep_add_test(workflow_${part} SOURCES ${part}.c LINK workflow_rig)
endforeach()
lockstep_add_test(workflow_command SOURCES command.c NEEDS lockstep-workflow)
lockstep_add_test(workflow_suite SOURCES suite.c LINK lockstep_languages)
