find_package(Qt6 REQUIRED COMPONENTS Test)

# Adds the program <layer>-tests. Each <name>test.cpp holds the class <Name>Test, and is one CTest test.
function(downhill_add_tests layer)
    set(target ${layer}-tests)
    list(TRANSFORM ARGN PREPEND ${layer}/ OUTPUT_VARIABLE sources)
    add_executable(${target} support/main.cpp ${sources})
    set_target_properties(${target} PROPERTIES AUTOMOC ON UNITY_BUILD_BATCH_SIZE 12)
    target_link_libraries(${target} PRIVATE downhill-core Qt6::Test)
    target_precompile_headers(${target} PRIVATE <QTest> <QSignalSpy> <random> <span> <stop_token>)
    list(FILTER sources INCLUDE REGEX "test\\.cpp$")
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_test(NAME ${layer}/${name} COMMAND ${target} ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    endforeach()
endfunction()

downhill_add_tests(core
    analysis/analysistest.cpp analysis/basinstest.cpp codegen/pythonscripttest.cpp dataimport/datatabletest.cpp
    diagnostics/outcometexttest.cpp eval/tapetest.cpp fit/fitobjectivetest.cpp formula/derivativetest.cpp
    formulahelpers.h layeringtest.cpp lessons/challengetest.cpp lessons/lessontextchecker.cpp
    lessons/lessontextchecker.h lessons/lessontexttest.cpp lessons/scenemetrics.cpp numerics/numericstest.cpp
    optimizer/methodtest.cpp optimizerhelpers.h parser/parsertest.cpp printer/printertest.cpp
    sampling/contourtest.cpp sampling/criticalpointtest.cpp sampling/curvetest.cpp scene/compiledscenetest.cpp
    serialization/csvexporttest.cpp serialization/examplestest.cpp serialization/scenefiletest.cpp
    termination/classificationtest.cpp termination/terminationtest.cpp)
target_link_libraries(core-tests PRIVATE muparser::muparser)

downhill_add_tests(ui
    export/combinationtest.cpp export/exporttest.cpp fit/fitwindowtest.cpp jobs/jobtest.cpp lessons/lessonstest.cpp
    model/deferredworktest.cpp model/sessiontest.cpp monkey/monkeytest.cpp monkey/monkeytester.cpp
    monkey/monkeytester.h monkey/oracle.cpp monkey/oracle.h panels/formulapanelstest.cpp
    plots/analysisviewstest.cpp plots/plotgridtest.cpp plots/plottransformtest.cpp shell/fileactionstest.cpp
    shell/mainwindowtest.cpp theme/themetest.cpp)
target_link_libraries(ui-tests PRIVATE downhill-ui)
target_precompile_headers(ui-tests PRIVATE <QtWidgets> <qcustomplot.h>)
# As an object library, so that the compiler and linter see it even when it is not linked.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_library(thread-sanitizer OBJECT support/threadsanitizer.cpp)
    target_link_libraries(thread-sanitizer PRIVATE Qt6::Core)
    set_target_properties(thread-sanitizer PROPERTIES UNITY_BUILD OFF)
endif()
if(CMAKE_CXX_FLAGS_SANITIZE MATCHES "sanitize=thread")
    file(READ support/threadsanitizer.cpp source)
    string(REGEX MATCHALL "_ZN[0-9A-Za-z]+" wrapped "${source}")
    list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")
    target_link_options(ui-tests PRIVATE ${wrapped})
    target_link_libraries(ui-tests PRIVATE thread-sanitizer)
endif()

downhill_add_tests(app
    analysiscommandstest.cpp exportcommandtest.cpp manpagetest.cpp processhelpers.h resourcelimittest.cpp
    tracetest.cpp)
add_dependencies(app-tests downhill)

add_subdirectory(fuzz)
add_subdirectory(bench)
