# ext/rocprofiler.hpp against a fake SDK, under the names of ROCm 7 and of 6.4.

# What runs under the sanitizers too.
add_custom_target(rocprofiler_tests)

foreach(major 1 0)
  add_library(fake_sdk_${major} SHARED fake/fake_counters.cpp fake/fake_runtime.cpp)
  target_include_directories(fake_sdk_${major} PUBLIC fake)
  target_compile_definitions(fake_sdk_${major} PUBLIC FAKE_SDK_MAJOR=${major})
  target_link_libraries(fake_sdk_${major} PRIVATE wavemeter::yaml wavemeter_warnings)
endforeach()

# sdk_program(NAME MAJOR SOURCE...)
function(sdk_program name major)
  wavemeter_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE fake_sdk_${major})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

foreach(major 1 0)
  sdk_program(test_measure_${major} ${major} measure.cpp)
  target_link_libraries(test_measure_${major} PRIVATE test_main)
  add_test(NAME rocprofiler.measure_${major} COMMAND test_measure_${major})
  set_tests_properties(rocprofiler.measure_${major} PROPERTIES LABELS rocprofiler)
endforeach()

sdk_program(sdk_program 1 program.cpp ../unit/typed/allocations.cpp)
sdk_program(sdk_reporter 1 reporter.cpp)
add_library(sdk_tool MODULE ${PROJECT_SOURCE_DIR}/examples/library/rocprofiler_tool.cpp)
target_link_libraries(sdk_tool PRIVATE wavemeter_own fake_sdk_1)
add_dependencies(rocprofiler_tests test_measure_1 sdk_program sdk_reporter sdk_tool)

find_package(benchmark QUIET)
find_package(hip QUIET)
target_sources(test_measure_1 PRIVATE surface.cpp)
if(benchmark_FOUND)
  target_sources(test_measure_1 PRIVATE benchmark_counters.cpp)
  target_link_libraries(test_measure_1 PRIVATE benchmark::benchmark)
endif()
# HIP 5's compiler crashes on a std::map of strings in C++20. Where the real SDK is, the compiler is clang 19 or later.
if(hip_FOUND AND hip_VERSION VERSION_LESS 6)
  find_program(WAVEMETER_NEWER_CLANG clang++-19)
  find_program(WAVEMETER_NEWER_LLD lld-19)
  set(WAVEMETER_HIPCC "")
  if(WAVEMETER_NEWER_CLANG AND WAVEMETER_NEWER_LLD)
    set(WAVEMETER_HIPCC ${WAVEMETER_NEWER_CLANG} -x hip --rocm-path=/usr --hip-version=${hip_VERSION}
                        -mcode-object-version=4 --hip-device-lib-path=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode)
  endif()
endif()
if(benchmark_FOUND AND TARGET example_hip_timing AND WAVEMETER_HIPCC)
  wavemeter_hip_program(sdk_hip_example ${PROJECT_SOURCE_DIR}/examples/library/rocprofiler_measure.hip
                        ${CMAKE_CURRENT_SOURCE_DIR}/fake)
  target_link_libraries(sdk_hip_example PRIVATE fake_sdk_1 benchmark::benchmark)
  set_target_properties(sdk_hip_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(rocprofiler ${script})
endforeach()
