foreach(route package source)
  add_python_test(consumers ${CMAKE_CURRENT_SOURCE_DIR}/test_${route}.py)
  set_property(TEST consumers.${route} APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER}
                                                                   "CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
endforeach()
