add_library(lockstep_test_expr STATIC job.c)
target_link_libraries(lockstep_test_expr PUBLIC lockstep_test_support lockstep_expr)

foreach(part api fixtures language limits syntax)
  lockstep_add_test(expr_${part} SOURCES ${part}.c LINK lockstep_test_expr)
endforeach()
lockstep_add_test(expr_command SOURCES command.c NEEDS lockstep-expr)
lockstep_add_test(expr_descriptor SOURCES descriptor.c LINK lockstep_languages)
