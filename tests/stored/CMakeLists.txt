# Small files of each versioned format, as earlier versions wrote them.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(stored ${script})
endforeach()
