# The header-only targets that users link.

find_package(Threads REQUIRED)
add_library(wavemeter INTERFACE)
add_library(wavemeter::wavemeter ALIAS wavemeter)
target_compile_features(wavemeter INTERFACE cxx_std_20)
target_include_directories(wavemeter INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(wavemeter INTERFACE Threads::Threads)
