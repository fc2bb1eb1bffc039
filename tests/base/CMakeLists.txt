foreach(part collections file memory number text vector)
  lockstep_add_test(base_${part} SOURCES ${part}.c)
endforeach()
