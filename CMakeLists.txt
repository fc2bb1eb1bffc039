cmake_minimum_required(VERSION 3.20)
project(Lockstep VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Differential testing and fuzzing, with reference engines in C")

option(LOCKSTEP_WERROR "Treat compiler warnings as errors" OFF)
option(LOCKSTEP_SANITIZE "Build with ASan and UBSan, and build the fuzz targets (needs clang)" OFF)
option(LOCKSTEP_HUNTERS "Build the programs behind `lockstep hunt`, for each fuzzer that is installed" ON)
set(LOCKSTEP_FUZZER "" CACHE STRING "Instrument the engines for libfuzzer, afl or external (see docs/fuzzing.md)")
set(LOCKSTEP_BIN_DIR "${PROJECT_BINARY_DIR}/bin" CACHE PATH "Where the commands are built")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Fuzzers.cmake)
include(cmake/Targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(CMOCKA QUIET cmocka)
option(LOCKSTEP_TESTS "Build the tests (needs cmocka)" ${CMOCKA_FOUND})

lockstep_add_subdirectories(impl)
foreach(part gen oracle fuzz)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()

# An instrumented build is not for installing.
if(NOT LOCKSTEP_FUZZER)
  add_subdirectory(packaging)
endif()

if(LOCKSTEP_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  lockstep_add_subdirectories(tests)
endif()
