add_library(lockstep_test_shapes STATIC shapes.c)
target_link_libraries(lockstep_test_shapes PUBLIC lockstep_test_support)

lockstep_add_test(jsonnet_syntax SOURCES syntax.c LINK lockstep_jsonnet_syntax)
foreach(part format format_limits format_suites)
  lockstep_add_test(jsonnet_${part} SOURCES ${part}.c LINK lockstep_jsonnet_format lockstep_test_shapes)
endforeach()
lockstep_add_test(jsonnet_format_command SOURCES format_command.c NEEDS lockstep-jsonnetfmt)

foreach(part lint lint_limits lint_suites)
  lockstep_add_test(jsonnet_${part} SOURCES ${part}.c LINK lockstep_jsonnet_lint lockstep_test_shapes)
endforeach()
lockstep_add_test(jsonnet_lint_command SOURCES lint_command.c NEEDS lockstep-jsonnet-lint)

lockstep_add_test(jsonnet_spans SOURCES spans.c LINK lockstep_languages)
lockstep_add_test(jsonnet_format_real SOURCES format_real.c LINK lockstep_languages lockstep_causes)
# Nearly all of its time is go-jsonnet's, so once is enough.
set_tests_properties(jsonnet_format_real PROPERTIES DISABLED ${LOCKSTEP_SANITIZE})
