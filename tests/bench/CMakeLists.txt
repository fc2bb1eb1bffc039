# The programs of `make bench`, which builds those that its rows need.
function(add_bench_program name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_executable(bench-measure measure.c)

add_library(lockstep_timer STATIC EXCLUDE_FROM_ALL timers/timer.c)
target_link_libraries(lockstep_timer PUBLIC lockstep_base)

add_bench_program(time-expr timers/expr.c lockstep_timer lockstep_expr)
add_bench_program(time-fromjson timers/fromjson.c lockstep_timer lockstep_fromjson)
add_bench_program(time-workflow timers/workflow.c lockstep_timer lockstep_workflow)
add_bench_program(time-jsonnet timers/jsonnet.c lockstep_timer lockstep_jsonnet)
add_bench_program(time-yaml timers/yaml.c lockstep_timer lockstep_yaml)
add_bench_program(time-template timers/template.c lockstep_timer lockstep_template)
add_bench_program(time-grammar timers/grammar.c lockstep_timer lockstep_model)
add_bench_program(time-engines timers/engines.c lockstep_timer lockstep_languages lockstep_causes)

add_test(NAME bench_measuring COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_measuring.py"
                                      $<TARGET_FILE:bench-measure>)
