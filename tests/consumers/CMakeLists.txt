# These test the ways into a build, so CI gives them clang, which needs half the time.
set(compiler $<IF:$<STREQUAL:$ENV{CI},true>,${WAVEMETER_CLANG},${CMAKE_CXX_COMPILER}>)
foreach(route package source)
  add_python_test(consumers ${CMAKE_CURRENT_SOURCE_DIR}/test_${route}.py)
  set_property(TEST consumers.${route} APPEND PROPERTY ENVIRONMENT CXX=${compiler}
                                                                   "CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
  set_tests_properties(consumers.${route} PROPERTIES COST 70)
endforeach()
