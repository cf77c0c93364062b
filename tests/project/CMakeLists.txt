# Rules that the source tree itself keeps.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(project ${script})
endforeach()

set(flags "$<FILTER:$<TARGET_PROPERTY:wavemeter_compiled,INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>")
set_property(TEST project.standalone_headers APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER}
                                                                         "DEPENDENCY_FLAGS=-I$<JOIN:${flags}, -I>")
