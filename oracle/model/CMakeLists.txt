add_library(lockstep_model STATIC answer.c json.c memory.c request.c request_text.c text.c)
target_include_directories(lockstep_model PUBLIC "${PROJECT_SOURCE_DIR}/oracle")
target_link_libraries(lockstep_model PUBLIC lockstep_gen PkgConfig::CJSON PkgConfig::NETTLE)
