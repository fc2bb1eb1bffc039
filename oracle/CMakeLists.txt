pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson>=1.7.13)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle>=3.4)

# Lets a library and its users include "FOLDER/header.h" for this folder of oracle/, and for no other. A header
# is thus found only by those who link its library, and the build refuses a dependency that points upwards.
function(lockstep_export_folder target)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/oracle" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(root "${CMAKE_CURRENT_BINARY_DIR}/include")
  get_filename_component(parent "${root}/${folder}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${root}")
endfunction()

# lockstep_add_layer(NAME [LINK library...]) makes the library lockstep_NAME from every source in this folder.
function(lockstep_add_layer name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(lockstep_${name} STATIC ${sources})
  target_link_libraries(lockstep_${name} PUBLIC ${ARG_LINK})
  lockstep_export_folder(lockstep_${name})
endfunction()

# lockstep_add_language(NAME [LINK library...]) does so for a folder of languages/, and adds it to the table.
function(lockstep_add_language name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  lockstep_add_layer(language_${name} LINK lockstep_sides ${ARG_LINK})
  set_property(TARGET lockstep_languages APPEND PROPERTY INTERFACE_LINK_LIBRARIES lockstep_language_${name})
endfunction()

# From the bottom up.
foreach(layer model os store sides reduce causes hunt report export campaign)
  add_subdirectory(${layer})
endforeach()

add_library(lockstep_languages STATIC languages/table.c)
target_link_libraries(lockstep_languages PUBLIC lockstep_model)
target_link_options(lockstep_languages INTERFACE LINKER:--undefined=languages_install)
lockstep_add_subdirectories(languages)
lockstep_add_subdirectories(cli)
