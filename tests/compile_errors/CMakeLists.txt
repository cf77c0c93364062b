add_python_test(compile_errors ${CMAKE_CURRENT_SOURCE_DIR}/test_mistakes.py)
set_property(TEST compile_errors.mistakes APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
