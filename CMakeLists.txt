cmake_minimum_required(VERSION 4.4)
project(Downhill VERSION 0.3.0 DESCRIPTION "Shows gradient descent at work" LANGUAGES CXX)

option(DOWNHILL_TESTS "Build the tests and the benchmark" ON)
option(DOWNHILL_WERROR "Treat compiler warnings as errors" OFF)
option(DOWNHILL_STATIC_RUNTIME "Link libstdc++ statically on Linux" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # no source is a module, and scanned sources are left out of unity builds
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${DOWNHILL_WERROR})
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/requirements.cmake)

if(MSVC)
    add_compile_options(/W3 /utf-8 /permissive- /fp:precise)
    add_link_options(/STACK:8388608) # as on other systems; the deepest formula needs most of a megabyte
else()
    # No contraction: a*b + c rounds twice everywhere, so x*x - y*y is 0 where x = y, and a run takes the
    # same steps alone as it does in a map.
    add_compile_options(-Wall -Wextra -Wshadow -Wold-style-cast -Wno-sign-compare -Wno-missing-field-initializers
                        -ffp-contract=off -fno-math-errno)
endif()

# GCC 16 needs a newer libstdc++ than Debian 12 has. The linked copy's symbols are hidden, so that Qt and muparser
# use the system's copy alone. libgcc stays shared, because exceptions cross those libraries and need one unwinder.
# That rules out std::format in the program, whose 16-bit float support needs a newer libgcc than Debian 12 has.
if(DOWNHILL_STATIC_RUNTIME AND LINUX)
    add_link_options(-static-libstdc++ LINKER:--exclude-libs=libstdc++.a)
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_package(muparser 2.3.3 REQUIRED)
find_package(hwy REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef)
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)
find_library(CSV_LIBRARY csv REQUIRED)

# Adds the files given after `directory`, which is relative to the calling CMakeLists.txt. A unity build compiles
# each directory as one unit, so names in unnamed namespaces must be distinct within a directory.
function(downhill_add_sources target directory)
    list(TRANSFORM ARGN PREPEND ${directory}/ OUTPUT_VARIABLE sources)
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${target}/${directory} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Embeds every file under resources/<directory> as :/<directory>/…. These are globbed, so that a new method,
# example or lesson is one new file.
function(downhill_add_resources target)
    foreach(directory ${ARGN})
        file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/${directory}/*)
        qt_add_resources(${target} ${directory} PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${files})
    endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(resources/packaging.cmake)
if(DOWNHILL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
