# onednn-log on what the real library prints. oneDNN's own CMake package would ask for OpenCL too.
if("$ENV{CI}" STREQUAL "true")
  set(required REQUIRED)
endif()
find_path(DNNL_INCLUDE_DIR dnnl.h ${required})
find_library(DNNL_LIBRARY dnnl ${required})
if(NOT DNNL_INCLUDE_DIR OR NOT DNNL_LIBRARY)
  message(STATUS "oneDNN was not found: onednn-log is tested on written logs only")
  return()
endif()

add_executable(onednn_primitives primitives.cpp)
target_include_directories(onednn_primitives SYSTEM PRIVATE ${DNNL_INCLUDE_DIR})
target_link_libraries(onednn_primitives PRIVATE wavemeter_warnings ${DNNL_LIBRARY})
set_target_properties(onednn_primitives PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_python_test(onednn ${CMAKE_CURRENT_SOURCE_DIR}/test_captured.py)
set_property(TEST onednn.captured APPEND PROPERTY ENVIRONMENT ONEDNN_PROGRAM=$<TARGET_FILE:onednn_primitives>)
