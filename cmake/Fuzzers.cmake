# Coverage instrumentation. Only the engines get it, so that the harness's own branches guide nothing.

if(LOCKSTEP_SANITIZE AND NOT LOCKSTEP_FUZZER)
  set(LOCKSTEP_FUZZER libfuzzer)
endif()
if(NOT LOCKSTEP_FUZZER MATCHES "^(|libfuzzer|afl|external)$")
  message(FATAL_ERROR "LOCKSTEP_FUZZER is libfuzzer, afl or external, not '${LOCKSTEP_FUZZER}'")
endif()

# afl-clang-fast takes its settings from the environment, and turns this flag into its own driver.
set(LOCKSTEP_FUZZER_LIBRARY -fsanitize=fuzzer)
if(LOCKSTEP_FUZZER STREQUAL "afl")
  set(CMAKE_C_COMPILER_LAUNCHER env AFL_NOOPT=1)
elseif(LOCKSTEP_FUZZER STREQUAL "external")
  separate_arguments(LOCKSTEP_FUZZER_LIBRARY UNIX_COMMAND "${LIB_FUZZING_ENGINE}")
endif()

function(lockstep_instrument target)
  if(LOCKSTEP_FUZZER STREQUAL "libfuzzer")
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    if(LOCKSTEP_SANITIZE)
      # Tracing would mostly report UBSan's own comparisons, and take a third of the time. The grammar and the
      # dictionary know the words already.
      target_compile_options(${target} PRIVATE -fno-sanitize-coverage=trace-cmp)
    endif()
  elseif(LOCKSTEP_FUZZER STREQUAL "afl")
    # One program serves as both the target and its CmpLog twin. AFL++ would otherwise force -O3.
    set_target_properties(${target} PROPERTIES
      C_COMPILER_LAUNCHER "env;AFL_QUIET=1;AFL_LLVM_CMPLOG=1;AFL_DONT_OPTIMIZE=1")
  endif()
endfunction()
