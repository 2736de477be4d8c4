# Stops the configuration if the compiler or its standard library is too old.
if((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
    message(FATAL_ERROR
        "Downhill needs GCC 16 or Clang 22, or later, but ${CMAKE_CXX_COMPILER} is "
        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. A build directory keeps the compiler that first "
        "configured it, so delete ${PROJECT_BINARY_DIR} after installing a newer one.")
endif()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__cpp_lib_mdspan version DOWNHILL_HAS_CXX23_LIBRARY)
if(NOT DOWNHILL_HAS_CXX23_LIBRARY)
    unset(DOWNHILL_HAS_CXX23_LIBRARY CACHE)
    message(FATAL_ERROR
        "The standard library of ${CMAKE_CXX_COMPILER} lacks C++23's <mdspan>. Downhill needs the library of "
        "GCC 16 or later; cmake/clang.cmake is a toolchain file that makes Clang use it.")
endif()
