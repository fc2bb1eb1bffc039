add_library(template_rig STATIC rig.c)
target_link_libraries(template_rig PUBLIC lockstep_test_support lockstep_template)

foreach(part embedding folder format functions limits quick render syntax)
  lockstep_add_test(template_${part} SOURCES ${part}.c LINK template_rig)
endforeach()
lockstep_add_test(template_command SOURCES command.c NEEDS lockstep-template)
lockstep_add_test(template_descriptor SOURCES descriptor.c LINK lockstep_languages)
