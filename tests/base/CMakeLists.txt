foreach(part collections memory number text)
  lockstep_add_test(base_${part} SOURCES ${part}.c)
endforeach()
