add_python_test(surface ${CMAKE_CURRENT_SOURCE_DIR}/test_surface.py)
