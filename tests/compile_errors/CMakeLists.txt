add_python_test(compile_errors ${CMAKE_CURRENT_SOURCE_DIR}/test_mistakes.py)
set_property(TEST compile_errors.mistakes APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
set_tests_properties(compile_errors.mistakes PROPERTIES COST 15)

# The messages depend on the compiler.
if(WAVEMETER_CLANG AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_test(NAME compile_errors.clang COMMAND Python3::Interpreter -B -m unittest test_mistakes
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(compile_errors.clang PROPERTIES ENVIRONMENT CXX=${WAVEMETER_CLANG} COST 15)
endif()
