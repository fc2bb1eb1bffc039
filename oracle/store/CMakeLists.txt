lockstep_add_layer(store LINK lockstep_os PkgConfig::ZLIB)

file(RELATIVE_PATH data_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/lockstep")
file(RELATIVE_PATH hunters_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/lockstep")
set_property(SOURCE paths.c PROPERTY COMPILE_DEFINITIONS "LOCKSTEP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "LOCKSTEP_DATA_FROM_BIN=\"${data_from_bin}\"" "LOCKSTEP_HUNTERS_FROM_BIN=\"${hunters_from_bin}\"")
