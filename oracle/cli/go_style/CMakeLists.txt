add_library(lockstep_go_style STATIC go_style.c)
target_include_directories(lockstep_go_style PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(lockstep_go_style PUBLIC lockstep_base)
