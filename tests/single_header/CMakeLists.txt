add_test(NAME generated.single_header COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/amalgamate.py --check)

if(NOT WAVEMETER_BUILD_PROGRAMS)
  return()
endif()
foreach(compiler g++ clang++)
  add_python_test(single_header.${compiler} ${CMAKE_CURRENT_SOURCE_DIR}/test_two_files.py)
  set_property(TEST single_header.${compiler}.two_files APPEND PROPERTY ENVIRONMENT CXX=${compiler})
endforeach()
