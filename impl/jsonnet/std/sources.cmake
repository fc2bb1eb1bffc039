file(GLOB std_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.c")
target_sources(lockstep_jsonnet PRIVATE ${std_sources})
pkg_check_modules(JSONNET_NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle>=3.4)
target_link_libraries(lockstep_jsonnet PUBLIC lockstep_yaml $<BUILD_INTERFACE:PkgConfig::JSONNET_NETTLE>
                      $<INSTALL_INTERFACE:nettle>)
