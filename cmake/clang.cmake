# Toolchain file: Clang 22 with the standard library of the g++ on the PATH. By default Clang uses the
# distribution's libstdc++, which on Debian 12 predates C++23.
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
if(libgcc)
    cmake_path(GET libgcc PARENT_PATH gcc_directory)
    set(CMAKE_CXX_FLAGS_INIT "--gcc-install-dir=${gcc_directory}")
endif()
