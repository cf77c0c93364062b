# `plan` and `profile` against a fake rocprofv3.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(rocprofv3 ${script})
endforeach()
