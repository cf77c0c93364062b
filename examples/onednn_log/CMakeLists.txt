wavemeter_program(onednn-log main.cpp nodes.cpp print.cpp timings.cpp verbose.cpp)
target_link_libraries(onednn-log PRIVATE log_scanner)
