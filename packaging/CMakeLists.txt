# What `make install` and `make deb` ship. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(data "${CMAKE_INSTALL_DATADIR}/lockstep")
set(private "${CMAKE_INSTALL_LIBDIR}/lockstep")

# All that is installed, without the tests.
add_custom_target(shipped)
add_dependencies(shipped man-pages lockstep-afl-mutator lockstep_libjsonnet)

# ---- Commands, and what they read ----

get_property(commands GLOBAL PROPERTY LOCKSTEP_COMMANDS)
install(TARGETS ${commands})
install(TARGETS lockstep-afl-mutator DESTINATION "${private}")
foreach(fuzzer libfuzzer afl)
  if(TARGET hunter-${fuzzer})
    add_dependencies(shipped hunter-${fuzzer})
    install(PROGRAMS "${LOCKSTEP_BIN_DIR}/lockstep-hunter-${fuzzer}" DESTINATION "${private}")
  endif()
endforeach()
if(TARGET hunter-libfuzzer)
  install(PROGRAMS "${LOCKSTEP_BIN_DIR}/lockstep-distiller" DESTINATION "${private}")
endif()

# The adapters' scripts find each other by the checkout's layout.
install(DIRECTORY ../corpora DESTINATION "${data}")
install(DIRECTORY ../oracle/adapters ../oracle/adapter-kit DESTINATION "${data}/oracle" USE_SOURCE_PERMISSIONS
        PATTERN lint EXCLUDE PATTERN node_modules EXCLUDE PATTERN __pycache__ EXCLUDE)
install(PROGRAMS ../tools/oracles completion/complete DESTINATION "${data}/tools")
install(FILES ../tools/adapter.sh DESTINATION "${data}/tools")

# ---- Libraries ----

file(RELATIVE_PATH includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

function(install_pkg_config name includes libraries requires)
  configure_file(lockstep.pc.in ${name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

get_property(engines GLOBAL PROPERTY LOCKSTEP_ENGINES)
add_dependencies(shipped ${engines})
foreach(engine IN LISTS engines)
  string(REPLACE lockstep_ "" short ${engine})
  set_target_properties(${engine} PROPERTIES EXPORT_NAME ${short})
  install(TARGETS ${engine} EXPORT Lockstep INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

  # The libraries are static, so their dependencies are the user's too.
  set(libraries "-L\${libdir} -l${engine}")
  set(requires "")
  get_target_property(links ${engine} INTERFACE_LINK_LIBRARIES)
  foreach(link IN LISTS links)
    if(link MATCHES "^lockstep_|^\\$<INSTALL_INTERFACE:")
      string(REGEX REPLACE "^.*:|>$" "" link ${link})
      string(APPEND requires " ${link}")
    elseif(NOT link MATCHES "^\\$<")
      string(APPEND libraries " -l${link}")
    endif()
  endforeach()
  string(REPLACE _ - name ${engine})
  string(REPLACE _ - requires "${requires}")
  install_pkg_config(${name} "" "${libraries}" "${requires}")
endforeach()

file(GLOB headers CONFIGURE_DEPENDS ../impl/*/include/lockstep/*.h)
install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/lockstep")

# This one has the real libjsonnet's names, so it stays out of the folders that are searched by default.
set_target_properties(lockstep_libjsonnet PROPERTIES EXPORT_NAME libjsonnet)
install(TARGETS lockstep_libjsonnet EXPORT Lockstep DESTINATION "${private}"
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/lockstep/libjsonnet")
install(DIRECTORY ../impl/jsonnet/libjsonnet/include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/lockstep/libjsonnet")
install_pkg_config(lockstep-libjsonnet /lockstep/libjsonnet
                   "-L\${libdir}/lockstep -Wl,-rpath,\${libdir}/lockstep -ljsonnet" "")

install(EXPORT Lockstep NAMESPACE Lockstep:: FILE LockstepConfig.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep")
write_basic_package_version_file(LockstepConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/LockstepConfigVersion.cmake" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep")

# ---- Documentation and completion ----

install(DIRECTORY ../docs/ DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/lockstep/docs")
install(FILES ../README.md ../CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/lockstep" OPTIONAL)

add_custom_command(OUTPUT man1/lockstep.1 DEPENDS ${commands} man-pages man-page.awk VERBATIM
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/man-pages" man1 ${PROJECT_VERSION} "${LOCKSTEP_BIN_DIR}" ${commands})
add_custom_target(man-pages ALL DEPENDS man1/lockstep.1)
install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/man1" TYPE MAN)

install(FILES completion/zsh DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" RENAME _lockstep)
foreach(command IN LISTS commands)
  install(FILES completion/bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME ${command})
  install(FILES completion/fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" RENAME ${command}.fish)
endforeach()

# ---- The Debian package ----

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds, shrinks and groups the inputs on which two implementations of a language
disagree. It has engines for GitHub Actions workflows, expressions and fromJSON,
Jsonnet, its YAML reader and polyspec templates, as commands and C libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++, nettle-dev")
include(CPack)
