# The checks that come with the reference profiles in ../shared.

function(shared_check name script)
  add_test(NAME parity.${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/with_shared.sh ${shared} ${Python3_EXECUTABLE} -B
                                       ${shared}/tools/${script} "'$<TARGET_FILE:wavemeter_cli>'" ${ARGN})
  set_tests_properties(parity.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS parity)
endfunction()

shared_check(panel_files check_parity.py --yaml)
if(EXISTS ${PROJECT_SOURCE_DIR}/tests/reference_faults.csv)
  set(faults --faults ${PROJECT_SOURCE_DIR}/tests/reference_faults.csv)
endif()
shared_check(catalogue check_parity.py ${faults})
shared_check(language check_answers.py language selection)
shared_check(formats check_answers.py field passes saved bad)
shared_check(multiplexed check_answers.py multiplexed)
shared_check(reports check_answers.py reports)
shared_check(advice check_advice.py)
shared_check(plans check_plan.py)
shared_check(plans_on_older_archs check_plan.py --release 7.1-dev gfx906 gfx908)
shared_check(newest check_answers.py --data ${shared}/newest --answers ${shared}/newest/expected/answers.csv)
shared_check(newest_panel_files check_parity.py --yaml --data ${shared}/newest)
