add_executable(downhill-bench)
downhill_add_sources(downhill-bench .
    analysisviewsbench.cpp baselines.h basinsbench.cpp bench.cpp bench.h exportbench.cpp exprtkbaseline.cpp
    fitbench.cpp fitwindowbench.cpp frametiming.cpp frametiming.h inputs.cpp inputs.h latencymonitor.cpp
    latencymonitor.h lessonsbench.cpp longrunbench.cpp main.cpp process.cpp process.h samplingbench.cpp
    scalingbench.cpp scenario.cpp scenario.h scenariosbench.cpp startupbench.cpp windowbench.cpp)
target_link_libraries(downhill-bench PRIVATE downhill-ui muparser::muparser Qt6::Test)
target_compile_definitions(downhill-bench PRIVATE DOWNHILL_BENCH_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(downhill-bench downhill)

# An optional baseline: -DEXPRTK_INCLUDE_DIR=<directory of exprtk.hpp>
find_path(EXPRTK_INCLUDE_DIR exprtk.hpp)
if(EXPRTK_INCLUDE_DIR)
    target_include_directories(downhill-bench SYSTEM PRIVATE ${EXPRTK_INCLUDE_DIR})
    set_source_files_properties(exprtkbaseline.cpp PROPERTIES COMPILE_DEFINITIONS DOWNHILL_HAS_EXPRTK)
endif()
