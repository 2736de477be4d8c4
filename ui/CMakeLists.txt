add_library(downhill-ui STATIC)
downhill_add_sources(downhill-ui export
    export.cpp export.h exportactions.cpp exportactions.h exportdialog.cpp exportdialog.h exportrequest.h
    figure.cpp figure.h figuretext.cpp figuretext.h gif.cpp gif.h handout.cpp handout.h vectorexport.cpp
    vectorexport.h)
downhill_add_sources(downhill-ui fit
    dataimporter.cpp dataimporter.h fitpanel.cpp fitpanel.h fitview.cpp fitview.h importdialog.cpp importdialog.h)
downhill_add_sources(downhill-ui jobs
    blockingtask.cpp blockingtask.h costmodel.cpp costmodel.h job.cpp job.h progressivecache.cpp progressivecache.h)
downhill_add_sources(downhill-ui lessons
    challengeform.cpp lessonchooser.cpp lessonchooser.h lessoncommands.cpp lessoncommands.h lessoncontainer.cpp
    lessoncontainer.h lessoneditor.cpp lessoneditor.h lessonmarkup.cpp lessonmarkup.h lessonpanel.cpp lessonpanel.h
    lessonplayer.cpp lessonplayer.h pagefieldbinder.cpp pagefieldbinder.h pageforms.cpp pageforms.h pagetext.cpp
    pagetext.h pageview.cpp pageview.h questionform.cpp)
downhill_add_sources(downhill-ui model
    autosavemanager.cpp autosavemanager.h change.h changenotifier.cpp changenotifier.h document.cpp document.h
    documentfile.cpp documentfile.h fitcommands.cpp fitcommands.h fitreducer.cpp fitreducer.h playback.cpp
    playback.h runcommands.cpp runcommands.h runscheduler.cpp runscheduler.h runsnapshot.h scenereconciler.cpp
    scenereconciler.h session.cpp session.h viewstate.cpp viewstate.h)
downhill_add_sources(downhill-ui panels
    detailtabs.cpp detailtabs.h formulabar.cpp formulabar.h formulaedit.cpp formulaedit.h gallery.cpp gallery.h
    hyperparametersliders.cpp hyperparametersliders.h outcomelabel.cpp outcomelabel.h playbackbar.cpp playbackbar.h
    ruleeditor.cpp ruleeditor.h runcard.cpp runcard.h runlist.cpp runlist.h runoptionspanel.cpp runoptionspanel.h
    scenevalueeditor.cpp scenevalueeditor.h sidebar.cpp sidebar.h slidergrid.cpp slidergrid.h startpointeditor.cpp
    startpointeditor.h steppanel.cpp steppanel.h steptablemodel.cpp steptablemodel.h tablepanel.cpp tablepanel.h
    thumbnaillist.cpp thumbnaillist.h)
downhill_add_sources(downhill-ui panels/stepdetails
    ruledetails.cpp searchdetails.cpp stepdetails.h stepwriter.cpp stepwriter.h)
downhill_add_sources(downhill-ui plots
    axes.cpp axes.h contourpainting.cpp contourpainting.h curvepainting.cpp curvepainting.h decimation.cpp
    decimation.h labelplacer.cpp labelplacer.h layer.h layercaches.h levellabels.cpp levellabels.h
    multistartcache.h objectiveplot.cpp objectiveplot.h plot.cpp plot.h plotgrid.cpp plotgrid.h
    plotgridrenderer.cpp plotgridrenderer.h plotinput.h plottoolbar.cpp plottoolbar.h plottransform.cpp
    plottransform.h primitives.cpp primitives.h runtitles.cpp runtitles.h thumbnail.cpp thumbnail.h
    trajectorycache.h trajectorygeometry.cpp trajectorygeometry.h viewcommands.cpp viewcommands.h)
downhill_add_sources(downhill-ui plots/basins
    attractorpalette.cpp attractorpalette.h basinlayer.cpp basinlegend.cpp basinlegend.h basinpainting.cpp
    basinpainting.h outcomepainting.cpp outcomepainting.h)
downhill_add_sources(downhill-ui plots/charts
    losschart.cpp losschart.h losspainter.cpp losspainter.h lossscale.cpp lossscale.h rateanalysiscache.cpp
    rateanalysiscache.h ratechart.cpp ratechart.h sweeppainter.cpp sweeppainter.h sweeppainting.cpp sweeppainting.h
    sweeppanel.cpp sweeppanel.h sweepplot.cpp sweepplot.h)
downhill_add_sources(downhill-ui plots/fit
    datapainting.cpp datapainting.h modelpainter.cpp modelpainter.h modelplot.cpp modelplot.h parameterplot.cpp
    parameterplot.h)
downhill_add_sources(downhill-ui plots/layers
    axeslayer.cpp chordlayer.cpp contourlayer.cpp convexitylayer.cpp criticalpointlayer.cpp curvelayer.cpp
    gradientfieldlayer.cpp layers.cpp layers.h navigationlayer.cpp predictionlayer.cpp startlayer.cpp steplayer.cpp
    trajectorylayer.cpp)
downhill_add_sources(downhill-ui plots/multistart
    multistartlayer.cpp multistartmenu.cpp multistartmenu.h multistartview.cpp multistartview.h)
downhill_add_sources(downhill-ui plots/surface
    projection.cpp projection.h surfaceaxes.cpp surfaceaxes.h surfaceframebuffer.cpp surfaceframebuffer.h
    surfacelayer.cpp surfaceprojector.cpp surfaceprojector.h trianglerasterizer.cpp trianglerasterizer.h)
downhill_add_sources(downhill-ui shell
    appearance.cpp appearance.h fileactions.cpp fileactions.h lessonactions.cpp lessonactions.h mainwindow.cpp
    mainwindow.h menus.cpp menus.h preferences.cpp preferences.h shortcutsdialog.cpp shortcutsdialog.h
    sidecolumn.cpp sidecolumn.h workspace.cpp workspace.h)
downhill_add_sources(downhill-ui theme
    markers.cpp style.cpp style.h stylepainting.cpp theme.cpp theme.h)
downhill_add_sources(downhill-ui typesetting
    mathlabel.cpp mathlabel.h mathshapes.cpp mathshapes.h mathview.cpp mathview.h typesetter.cpp typesetter.h)
downhill_add_sources(downhill-ui widgets
    card.cpp card.h controls.h iconbutton.cpp iconbutton.h labels.cpp labels.h layouts.cpp layouts.h
    messageboxes.cpp messageboxes.h numberfield.cpp numberfield.h savepath.cpp savepath.h segmentedcontrol.cpp
    segmentedcontrol.h sessionbinding.h taborder.cpp taborder.h toast.cpp toast.h undokeyfilter.cpp undokeyfilter.h
    valueslider.cpp valueslider.h)
downhill_add_resources(downhill-ui icons)
set_target_properties(downhill-ui PROPERTIES AUTOMOC ON)
target_link_libraries(downhill-ui
    PUBLIC downhill-core Qt6::Widgets Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE PkgConfig::cgif)
target_precompile_headers(downhill-ui PRIVATE <QtWidgets> <qcustomplot.h> <span> <stop_token>)
