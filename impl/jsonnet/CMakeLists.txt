add_subdirectory(syntax)
add_subdirectory(format)

lockstep_add_engine(jsonnet
  SOURCES api/desugar.c api/engine.c api/files.c api/path.c api/tree.c
          compile/collection.c compile/compile.c compile/function.c compile/scope.c
          runtime/array.c runtime/buffer.c runtime/call.c runtime/construct.c runtime/dropped.c runtime/error.c
          runtime/evaluate.c runtime/heap.c runtime/host.c runtime/import.c runtime/layers.c runtime/listing.c
          runtime/manifest.c runtime/mark.c runtime/object.c runtime/operators.c runtime/program.c
          runtime/removal.c runtime/shape.c runtime/stack.c runtime/string.c
  LINK lockstep_jsonnet_syntax lockstep_base)
include(std/sources.cmake)
add_subdirectory(lint)

add_subdirectory(libjsonnet)
