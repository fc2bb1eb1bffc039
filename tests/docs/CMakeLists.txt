# Each docs/examples/ENGINE.c or ENGINE_TOPIC.c is linked to that engine alone, run, and held to its page.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/examples/*.c")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  string(REGEX MATCH "^[a-z]+" engine "${name}")
  if(TARGET lockstep_${name}) # a topic that is a library of its own
    set(engine ${name})
  endif()
  add_executable(example-${name} "${source}")
  target_link_libraries(example-${name} PRIVATE lockstep_${engine})
  add_test(NAME example_${name}
           COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${source}" "-DPROGRAM=$<TARGET_FILE:example-${name}>"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/check_example.cmake"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
