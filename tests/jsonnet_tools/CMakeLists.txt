add_library(lockstep_test_shapes STATIC shapes.c)
target_link_libraries(lockstep_test_shapes PUBLIC lockstep_test_support)

lockstep_add_test(jsonnet_syntax SOURCES syntax.c LINK lockstep_jsonnet_syntax)
foreach(part format format_limits format_suites)
  lockstep_add_test(jsonnet_${part} SOURCES ${part}.c LINK lockstep_jsonnet_format lockstep_test_shapes)
endforeach()
lockstep_add_test(jsonnet_format_command SOURCES format_command.c NEEDS lockstep-jsonnetfmt)
