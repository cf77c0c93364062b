set(modules headers snippets)
if(WAVEMETER_BUILD_EXAMPLES AND WAVEMETER_BUILD_PROGRAMS)
  list(APPEND modules examples mpi)
endif()

foreach(module IN LISTS modules)
  add_python_test(library ${CMAKE_CURRENT_SOURCE_DIR}/test_${module}.py)
  set_property(TEST library.${module} APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} MPIEXEC=${MPIEXEC_EXECUTABLE})
endforeach()
