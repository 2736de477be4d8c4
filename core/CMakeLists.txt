add_library(downhill-core STATIC)
downhill_add_sources(downhill-core analysis
    attractors.cpp attractors.h basins.cpp basins.h bifurcation.cpp bifurcation.h momentummap.cpp momentummap.h
    multistart.cpp multistart.h rateanalysis.cpp rateanalysis.h sweep.cpp sweep.h)
downhill_add_sources(downhill-core base
    batchview.h elidetext.h error.h geometry.cpp geometry.h limits.h memory.cpp memory.h numberformat.cpp
    numberformat.h parallel.cpp parallel.h random.cpp random.h threadpool.cpp threadpool.h tr.cpp tr.h)
downhill_add_sources(downhill-core codegen
    methodsource.cpp objectivesource.cpp pythonscript.cpp pythonscript.h pythonsource.cpp pythonsource.h)
downhill_add_sources(downhill-core dataimport
    columnselection.cpp csvcells.cpp csvcells.h datatable.cpp datatable.h numericcell.cpp numericcell.h
    tablelayout.cpp tablelayout.h)
downhill_add_sources(downhill-core diagnostics
    explanationbuilder.cpp explanationbuilder.h outcometext.cpp outcometext.h terminatedmessages.cpp
    unconvergedmessages.cpp)
downhill_add_sources(downhill-core eval
    hoisting.cpp hoisting.h kernels.cpp lowering.cpp lowering.h program.h simddispatch.h simdmath.h simdtargets.h
    tape.cpp tape.h tapeinterpreter.cpp)
downhill_add_sources(downhill-core fit
    fitevaluator.cpp fitevaluator.h fitmodel.cpp fitmodel.h fitobjective.cpp fitobjective.h fitoptions.h
    fitsamples.cpp fitsamples.h minibatchsampler.cpp minibatchsampler.h quadraticloss.cpp quadraticloss.h
    quadrature.cpp quadrature.h samplereducer.cpp samplereducer.h)
downhill_add_sources(downhill-core formula
    adjointaccumulator.cpp adjointaccumulator.h degree.cpp degree.h derivative.cpp derivative.h functions.cpp
    functions.h graph.cpp graph.h names.cpp names.h op.cpp op.h singularities.cpp stabilization.cpp stabilization.h
    syntaxtree.cpp syntaxtree.h)
downhill_add_sources(downhill-core lessons
    challenge.cpp challenge.h lesson.cpp lesson.h question.cpp question.h)
downhill_add_sources(downhill-core numerics
    bisection.h grid.cpp grid.h newton.cpp newton.h roundnumbers.cpp roundnumbers.h)
downhill_add_sources(downhill-core objective
    capabilities.h formulaobjective.cpp formulaobjective.h inputlayout.cpp inputlayout.h limitinggradient.cpp
    limitinggradient.h objective.cpp objective.h)
downhill_add_sources(downhill-core optimizer
    batchrunner.cpp batchrunner.h centraldifference.h iterationtermcache.cpp iterationtermcache.h laneblock.cpp
    laneblock.h linesearch.cpp linesearch.h linesearchfunction.cpp linesearchfunction.h method.cpp method.h
    optimizer.cpp optimizer.h optiondescriptor.cpp optiondescriptor.h ratesuggestion.cpp run.h runextension.cpp
    runoptions.h searchdriver.cpp searchdriver.h searchmethod.cpp searchmethod.h stepper.cpp stepper.h
    stepprogram.cpp stepprogram.h steptrace.cpp terminationmonitor.cpp terminationmonitor.h windowstatistics.cpp
    windowstatistics.h)
downhill_add_sources(downhill-core parser
    ambiguities.cpp barmatching.cpp bytecodedecoder.cpp calls.cpp conditionals.cpp desugarer.cpp desugarer.h
    formula.cpp formula.h identifierlexer.cpp identifierlexer.h normalizedsource.cpp normalizedsource.h numbers.cpp
    parsecontext.cpp parsecontext.h segmentation.cpp signature.cpp tokenizer.cpp tokentree.cpp typocorrection.cpp
    updaterule.cpp updaterule.h)
downhill_add_sources(downhill-core printer
    coefficient.cpp coefficient.h gradientsyntax.cpp gradientsyntax.h layout.cpp layout.h mathbox.cpp mathbox.h
    pythongenerator.cpp pythongenerator.h simplifier.cpp simplifier.h)
downhill_add_sources(downhill-core sampling
    autoscale.cpp autoscale.h contour.cpp contour.h contourlevels.cpp contourlevels.h contourlines.cpp
    contourlines.h criticalpoints.cpp criticalpoints.h criticalpointsearch.cpp criticalpointsearch.h curve.cpp
    curve.h fitautoscale.cpp fitautoscale.h heightfield.cpp heightfield.h initialguess.cpp initialguess.h
    overlays.cpp overlays.h patternsearch.cpp patternsearch.h singularitysearch.cpp singularitysearch.h
    sliceevaluator.cpp sliceevaluator.h)
downhill_add_sources(downhill-core scene
    captions.cpp captions.h compiledscene.cpp compiledscene.h fittedmodel.cpp fittedmodel.h scene.h
    scenevalidation.cpp scenevalidation.h slider.h suggeststart.cpp suggeststart.h viewport.cpp viewport.h)
downhill_add_sources(downhill-core serialization
    builtinlessons.cpp builtinlessons.h csvexport.cpp csvexport.h examples.cpp examples.h fileio.cpp fileio.h
    jsonwriter.cpp jsonwriter.h scenefile.cpp scenefile.h scenereader.cpp scenewriter.cpp schema.h)
downhill_add_sources(downhill-core termination
    asymptotics.cpp asymptotics.h evidence.h evidencecollector.cpp evidencecollector.h fitevidence.cpp
    hessianspectrum.cpp hessianspectrum.h linearstability.cpp linearstability.h nonfiniteop.cpp nonfiniteop.h
    runoutcome.h stationarypoint.cpp stationarypoint.h termination.cpp termination.h trajectory.h
    unboundednesstest.cpp unboundednesstest.h)
downhill_add_resources(downhill-core methods examples lessons python)

# The English plural forms. lrelease is called directly, as Debian's CMake package for it depends on all Qt's tools.
find_program(LRELEASE lrelease HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} REQUIRED)
set(plurals ${PROJECT_SOURCE_DIR}/resources/translations/en.ts)
add_custom_command(OUTPUT en.qm COMMAND ${LRELEASE} -silent ${plurals} -qm en.qm DEPENDS ${plurals})
qt_add_resources(downhill-core translations PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR}
    FILES ${CMAKE_CURRENT_BINARY_DIR}/en.qm)

target_include_directories(downhill-core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(downhill-core
    PUBLIC Qt6::Core Threads::Threads
    PRIVATE muparser::muparser hwy::hwy PkgConfig::sleef Eigen3::Eigen ${CSV_LIBRARY})
qt_disable_unicode_defines(downhill-core) # or on Windows muparser's header turns to wide strings
target_precompile_headers(downhill-core PRIVATE
    <QCoreApplication> <QStringList> <algorithm> <cmath> <functional> <map> <memory> <optional> <span>
    <stop_token> <variant> <vector>)
# Highway includes these once for each instruction set, under pragmas that a precompiled header would miss.
set_source_files_properties(eval/kernels.cpp optimizer/windowstatistics.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
