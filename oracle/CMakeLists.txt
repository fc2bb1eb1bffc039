pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle)

# lockstep_add_language(NAME SOURCES file... [LINK library...]) makes the descriptors in one folder of
# languages/, and adds them to the table.
function(lockstep_add_language name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(lockstep_language_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(lockstep_language_${name} PUBLIC lockstep_model ${ARG_LINK})
  set_property(TARGET lockstep_languages APPEND PROPERTY INTERFACE_LINK_LIBRARIES lockstep_language_${name})
endfunction()

add_subdirectory(model)
add_library(lockstep_languages STATIC languages/table.c)
target_link_libraries(lockstep_languages PUBLIC lockstep_model)
lockstep_add_subdirectories(languages)
add_subdirectory(harness)
add_subdirectory(conform)
add_subdirectory(projects)
add_subdirectory(report)
add_subdirectory(hunt)
lockstep_add_subdirectories(cli)
