# Rules that the source tree itself keeps.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(project ${script})
endforeach()
