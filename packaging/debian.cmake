# Gives the staged files of the package the form that Debian expects.
set(root "${CPACK_TEMPORARY_DIRECTORY}/usr")
file(RENAME "${root}/share/zsh/site-functions" "${root}/share/zsh/vendor-completions")
file(GLOB pages "${root}/share/man/man1/*.1")
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)

# CPack strips only what this build compiled.
file(GLOB hunters "${root}/lib*/lockstep/lockstep-hunter-*")
if(hunters)
  execute_process(COMMAND strip --strip-debug ${hunters} COMMAND_ERROR_IS_FATAL ANY)
endif()
file(GLOB libraries "${root}/lib*/liblockstep_*.a")
execute_process(COMMAND strip --strip-debug ${libraries} COMMAND_ERROR_IS_FATAL ANY)
