# The few kinds of target that the project has.

# Adds every folder below `parent` that has a CMakeLists.txt, so a new engine or suite edits no shared list.
function(lockstep_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    get_filename_component(folder "${list}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# lockstep_add_engine(NAME SOURCES file... [LINK library...]) makes the library lockstep_NAME.
# Its public header is <lockstep/NAME.h>; inside the project, private ones are "NAME/header.h".
function(lockstep_add_engine name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(lockstep_${name} STATIC ${ARG_SOURCES})
  target_include_directories(lockstep_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/impl>")
  target_link_libraries(lockstep_${name} PUBLIC ${ARG_LINK})
  lockstep_instrument(lockstep_${name})
  set_property(GLOBAL APPEND PROPERTY LOCKSTEP_ENGINES lockstep_${name})
endfunction()

# Compiles the files that match `pattern` into `target`, as the array `table` of named_text
# (gen/grammar.h). Each is named by what the pattern's one * stands for.
function(lockstep_embed target table pattern)
  file(GLOB files CONFIGURE_DEPENDS "${pattern}")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  add_custom_command(OUTPUT ${table}.c DEPENDS ${files} "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=${table}.c -DTABLE=${table} "-DPATTERN=${pattern}" -P "${script}")
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${table}.c")
endfunction()

# lockstep_add_command(NAME SOURCES file... [LINK library...]) makes a program that users run.
function(lockstep_add_command name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_compile_definitions(${name} PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${LOCKSTEP_BIN_DIR}")
  set_property(GLOBAL APPEND PROPERTY LOCKSTEP_COMMANDS ${name})
endfunction()

# lockstep_add_test(NAME SOURCES file... [LINK library...] [NEEDS target...]) makes the cmocka program
# test_NAME. It runs in the source root, and exit status 77 means skipped.
function(lockstep_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK;NEEDS" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE lockstep_test_support ${ARG_LINK})
  if(ARG_NEEDS)
    add_dependencies(test_${name} ${ARG_NEEDS})
  endif()
  add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()
