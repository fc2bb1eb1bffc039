# Each targets/LANG.c or targets/LANG_TOPIC.c is a libFuzzer target for the engine LANG. Its input is the
# text form of a case (model/request.h).
if(NOT LOCKSTEP_SANITIZE)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS targets/*.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  string(REGEX MATCH "^[a-z]+" language "${name}")
  add_executable(fuzz-${name} "${source}")
  target_link_libraries(fuzz-${name} PRIVATE lockstep_${language} lockstep_model)
  target_compile_definitions(fuzz-${name} PRIVATE LOCKSTEP_CORPUS="${PROJECT_SOURCE_DIR}/corpora/${language}")
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  set_property(GLOBAL APPEND PROPERTY LOCKSTEP_FUZZ_TARGETS ${name})
endforeach()
