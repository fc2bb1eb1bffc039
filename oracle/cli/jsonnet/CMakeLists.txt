lockstep_add_command(lockstep-jsonnet SOURCES main.c memory.c multi.c LINK lockstep_jsonnet lockstep_go_style)

# Loading shared libraries takes a third of a small program's time, and a build may run thousands of those.
option(LOCKSTEP_STATIC_JSONNET "Link lockstep-jsonnet statically where that works; packages should not" ON)
if(LOCKSTEP_STATIC_JSONNET AND NOT LOCKSTEP_FUZZER AND NOT CMAKE_C_FLAGS MATCHES "sanitize|profile|coverage")
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  set(CMAKE_REQUIRED_LIBRARIES nettle m)
  check_c_source_compiles("#include <nettle/nettle-meta.h>\nint main(void) { return !nettle_md5.name; }"
                          LOCKSTEP_LINKS_STATICALLY)
  if(LOCKSTEP_LINKS_STATICALLY)
    target_link_options(lockstep-jsonnet PRIVATE -static-pie)
    set_target_properties(lockstep-jsonnet PROPERTIES LINKS_STATICALLY ON)
  endif()
endif()
