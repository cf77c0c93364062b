# The library's own benchmarks. Configure with -DWAVEMETER_BUILD_BENCHMARKS=ON and an optimised build type.

wavemeter_program(bench_recorder recorder.cpp)
wavemeter_program(bench_direct_recorder direct_recorder.cpp)
wavemeter_program(bench_formulas formulas.cpp)

if(TARGET fake_sdk_1)
  wavemeter_program(bench_rocprofiler rocprofiler.cpp)
  target_link_libraries(bench_rocprofiler PRIVATE fake_sdk_1)
  set(adapter_benchmark COMMAND bench_rocprofiler)
endif()

find_path(EXPRTK_INCLUDE_DIR exprtk.hpp)
if(EXPRTK_INCLUDE_DIR)
  target_sources(bench_formulas PRIVATE exprtk_peer.cpp)
  target_compile_definitions(bench_formulas PRIVATE WITH_EXPRTK)
  # Last on the path, as the folder may hold other versions of our own dependencies.
  set_source_files_properties(exprtk_peer.cpp PROPERTIES COMPILE_OPTIONS "-idirafter;${EXPRTK_INCLUDE_DIR}")
else()
  message(STATUS "exprtk.hpp was not found, so bench_formulas will leave out ExprTk; set EXPRTK_INCLUDE_DIR")
endif()

add_custom_target(library_benchmarks
  COMMAND bench_formulas
  COMMAND bench_recorder
  COMMAND bench_direct_recorder
  ${adapter_benchmark}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_time.py --compiler ${CMAKE_CXX_COMPILER}
  USES_TERMINAL)
