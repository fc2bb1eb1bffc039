foreach(part descriptor spans)
  lockstep_add_test(workflow_language_${part} SOURCES ${part}.c LINK lockstep_languages lockstep_hunt)
endforeach()
