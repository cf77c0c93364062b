if(NOT WAVEMETER_BUILD_EXAMPLES)
  return()
endif()

foreach(example first profile any_arch one_record own_memory own_schema profiler_callback)
  wavemeter_program(example_${example} ${example}.cpp)
endforeach()

# The rest need a library that may be absent, except in CI.
set(need QUIET)
if("$ENV{CI}" STREQUAL "true")
  set(need REQUIRED)
endif()

find_package(benchmark ${need})
if(benchmark_FOUND)
  wavemeter_program(example_benchmark_counters benchmark_counters.cpp)
  target_link_libraries(example_benchmark_counters PRIVATE benchmark::benchmark)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI ${need} COMPONENTS CXX)
if(MPI_CXX_FOUND)
  wavemeter_program(example_mpi_report mpi_report.cpp)
  target_link_libraries(example_mpi_report PRIVATE MPI::MPI_CXX)
endif()

find_package(hip ${need})
find_program(WAVEMETER_HIPCC hipcc)
set(WAVEMETER_HIP_ARCH gfx90a CACHE STRING "The GPU that the HIP example is built for")
if(hip_FOUND AND WAVEMETER_HIPCC)
  # CMake's own HIP language does not work with Debian's packages.
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/hip_timing.hip)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/hip_timing.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${WAVEMETER_HIPCC} --offload-arch=${WAVEMETER_HIP_ARCH} -std=c++20 -O2 -fPIC -Wall -Wextra
            $<$<BOOL:${WAVEMETER_WERROR}>:-Werror> -DWAVEMETER_SEPARATE_COMPILATION -I${PROJECT_SOURCE_DIR}/include
            -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  wavemeter_program(example_hip_timing ${object})
  set_target_properties(example_hip_timing PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(example_hip_timing PRIVATE hip::host)
elseif(need STREQUAL "REQUIRED")
  message(FATAL_ERROR "CI builds the HIP example, and hipcc was not found")
endif()
