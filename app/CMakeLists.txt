add_executable(downhill)
downhill_add_sources(downhill .
    main.cpp)
downhill_add_sources(downhill commands
    basinscommand.cpp command.h commandregistry.cpp exportcommand.cpp sweepcommand.cpp tracecommand.cpp
    windowcommand.cpp)
downhill_add_sources(downhill options
    arguments.cpp arguments.h commandinput.cpp commandinput.h commonoptions.cpp optionreader.h sceneoptions.cpp
    terminal.cpp terminal.h)
target_link_libraries(downhill PRIVATE downhill-ui)
target_compile_definitions(downhill PRIVATE DOWNHILL_VERSION="${PROJECT_VERSION}")
