foreach(part suites)
  lockstep_add_test(jsonnet_${part} SOURCES ${part}.c LINK lockstep_jsonnet)
endforeach()
foreach(part programs real)
  lockstep_add_test(jsonnet_${part} SOURCES ${part}.c runs.c LINK lockstep_model PkgConfig::JSONNET_NETTLE
                    NEEDS lockstep-jsonnet)
endforeach()
