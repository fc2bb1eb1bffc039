file(GLOB std_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.c")
target_sources(lockstep_jsonnet PRIVATE ${std_sources})
pkg_check_modules(JSONNET_NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle>=3.4)
# A program with the property LINKS_STATICALLY gets nettle by name, since pkg-config finds the shared library.
set(nettle "$<IF:$<BOOL:$<TARGET_PROPERTY:LINKS_STATICALLY>>,nettle,PkgConfig::JSONNET_NETTLE>")
target_link_libraries(lockstep_jsonnet PUBLIC lockstep_yaml "$<BUILD_INTERFACE:${nettle}>" $<INSTALL_INTERFACE:nettle>)
