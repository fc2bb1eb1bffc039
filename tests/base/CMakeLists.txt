foreach(part collections file memory number text)
  lockstep_add_test(base_${part} SOURCES ${part}.c)
endforeach()
