add_test(NAME generated.single_header COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/amalgamate.py --check)

if(NOT WAVEMETER_BUILD_PROGRAMS)
  return()
endif()
# Debian 12's plain clang++ is older than those that are supported.
find_program(WAVEMETER_CLANG NAMES clang++-15 clang++)
set(command_of_g++ g++)
set(command_of_clang++ ${WAVEMETER_CLANG})
foreach(compiler g++ clang++)
  add_python_test(single_header.${compiler} ${CMAKE_CURRENT_SOURCE_DIR}/test_two_files.py)
  set_property(TEST single_header.${compiler}.two_files APPEND PROPERTY ENVIRONMENT CXX=${command_of_${compiler}})
  set_tests_properties(single_header.${compiler}.two_files PROPERTIES COST 50)
endforeach()
