if(NOT WAVEMETER_BUILD_EXAMPLES)
  return()
endif()

foreach(example first profile any_arch direct one_record own_memory own_schema own_tool profiler_callback)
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

# wavemeter_hip_program(NAME SOURCE FOLDER...): CMake's own HIP language does not work with Debian's packages.
function(wavemeter_hip_program name source)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  list(TRANSFORM ARGN PREPEND -I OUTPUT_VARIABLE folders)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${WAVEMETER_HIPCC} --offload-arch=${WAVEMETER_HIP_ARCH} -std=c++20 -O2 -fPIC -Wall -Wextra
            $<$<BOOL:${WAVEMETER_WERROR}>:-Werror> -DWAVEMETER_SEPARATE_COMPILATION -I${PROJECT_SOURCE_DIR}/include
            ${folders} -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  wavemeter_program(${name} ${object})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE hip::host)
endfunction()

if(hip_FOUND AND WAVEMETER_HIPCC)
  wavemeter_hip_program(example_hip_timing ${CMAKE_CURRENT_SOURCE_DIR}/hip_timing.hip)
elseif(need STREQUAL "REQUIRED")
  message(FATAL_ERROR "CI builds the HIP example, and hipcc was not found")
endif()

# Where there is no SDK, the tests still build these two, against their fake.
find_package(rocprofiler-sdk QUIET)
if(rocprofiler-sdk_FOUND)
  add_library(wavemeter_tool MODULE rocprofiler_tool.cpp)
  target_link_libraries(wavemeter_tool PRIVATE wavemeter_own rocprofiler-sdk::rocprofiler-sdk)
  set_target_properties(wavemeter_tool PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()
if(rocprofiler-sdk_FOUND AND TARGET example_hip_timing AND benchmark_FOUND)
  wavemeter_hip_program(example_rocprofiler_measure ${CMAKE_CURRENT_SOURCE_DIR}/rocprofiler_measure.hip
                        ${rocprofiler-sdk_INCLUDE_DIR})
  target_link_libraries(example_rocprofiler_measure PRIVATE rocprofiler-sdk::rocprofiler-sdk benchmark::benchmark)
endif()
