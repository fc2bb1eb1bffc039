# Each file in targets/ is a libFuzzer target for the engine of the same name.
if(NOT LOCKSTEP_SANITIZE)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS targets/*.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz-${name} "${source}")
  target_link_libraries(fuzz-${name} PRIVATE lockstep_${name})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
