# The HTML report, in Chromium.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  add_python_test(page ${script})
endforeach()
