wavemeter_program(gemm-log command.cpp costs.cpp main.cpp parse.cpp print.cpp tally.cpp types.cpp)
target_link_libraries(gemm-log PRIVATE log_scanner)
