# Each Python file is one CTest entry, since an entry per test would start Python hundreds of times. CTest cannot
# report part of an entry as skipped, so the entries note their skipped tests, and CTest prints the notes at its end.

set(skip_notes ${CMAKE_CURRENT_BINARY_DIR}/skipped.txt)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY CONTENT [==[
file(WRITE "@skip_notes@" "")
set(CTEST_CUSTOM_POST_TEST [["@CMAKE_COMMAND@" -E cat "@skip_notes@"]])
]==])

# add_python_test(GROUP FILE): runs a unittest file, which can import cli/support.py.
function(add_python_test group script)
  get_filename_component(module ${script} NAME_WE)
  get_filename_component(folder ${script} DIRECTORY)
  string(REPLACE test_ ${group}. name ${module})
  add_test(NAME ${name} WORKING_DIRECTORY ${folder}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_unittest.py ${module} ${skip_notes})
  set(environment WAVEMETER_BIN=${PROJECT_BINARY_DIR}/bin PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${group} SKIP_RETURN_CODE 77)
endfunction()
