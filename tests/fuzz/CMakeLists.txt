# A project of its own, as all of core must be compiled again with the sanitizers. tests/fuzz/run builds it.
cmake_minimum_required(VERSION 3.21)
project(DownhillFuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(DOWNHILL_TESTS OFF CACHE BOOL "" FORCE)
add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
find_package(Qt6 REQUIRED COMPONENTS Core)
add_subdirectory(../.. downhill EXCLUDE_FROM_ALL)

file(GLOB files CONFIGURE_DEPENDS *fuzz.cpp)
foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE downhill-core)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined)
endforeach()
