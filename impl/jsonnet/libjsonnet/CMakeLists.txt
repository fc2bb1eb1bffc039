# A shared library that can stand in for libjsonnet. It exports that interface and nothing else.
add_library(lockstep_libjsonnet SHARED evaluate.c format.c values.c)
target_include_directories(lockstep_libjsonnet PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(lockstep_libjsonnet PRIVATE lockstep_jsonnet lockstep_jsonnet_format)
target_link_options(lockstep_libjsonnet PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(lockstep_libjsonnet PROPERTIES OUTPUT_NAME jsonnet VERSION 0.21.0 SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY "${LOCKSTEP_BIN_DIR}/../lib")
