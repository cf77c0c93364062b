# What gemm-log and onednn-log share.
add_library(log_scanner STATIC scanner.cpp)
target_link_libraries(log_scanner PUBLIC command_line)
