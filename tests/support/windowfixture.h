// A visible, active MainWindow, with helpers that find widgets by accessible name and send them input events.
#pragma once

#include "core/serialization/examples.h"
#include "tests/support/widgets.h"
#include "ui/model/session.h"
#include "ui/plots/objectiveplot.h"
#include "ui/plots/plotgrid.h"
#include "ui/shell/mainwindow.h"

#include <QUndoStack>

namespace downhill {

struct WindowFixture
{
    explicit WindowFixture(const Scene &scene = defaultScene(), QSize size = {1440, 880})
        : session(compileScene(scene).value())
    {
        window.resize(size);
        window.show();
        activate();
        waitUntilIdle();
    }

    void activate()
    {
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window))
            qFatal("The window did not become active");
    }

    void waitUntilIdle()
    {
        QCoreApplication::processEvents();
        session.jobManager().waitUntilIdle();
        QCoreApplication::processEvents();
    }

    template <typename Widget = QWidget>
    Widget *tryFindWidget(const QString &name)
    {
        QCoreApplication::processEvents();
        return findNamedChild<Widget>(window, name);
    }

    template <typename Widget = QWidget>
    Widget *findWidget(const QString &name)
    {
        Widget *widget = tryFindWidget<Widget>(name);
        if (!widget)
            qFatal("No visible widget is named %s", qUtf8Printable(name));
        return widget;
    }

    void click(const QString &name)
    {
        QTest::mouseClick(findWidget(name), Qt::LeftButton);
        QCoreApplication::processEvents();
    }

    // Sends the event to the QWindow, so that shortcuts and keyboard focus apply.
    void pressKey(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(window.windowHandle(), key, modifiers);
    }

    void pressUndo() { pressKey(Qt::Key_Z, Qt::ControlModifier); }
    void typeText(const QString &text) { typeInWindow(window.windowHandle(), text); }

    void setFirstLearningRate(double rate)
    {
        session.document()
            .edit("rate", [rate](Scene &edited) { edited.runs[0].learningRate = rate; })
            .value();
    }

    // The first objective plot, and the mapping from its data coordinates to pixels.
    ObjectivePlot *firstPlot() { return window.plotGrid().plots().front(); }
    PlotTransform plotTransform() { return firstPlot()->createContext().transform(); }
    QPoint mapToPixel(double x, double y) { return plotTransform().mapToPixel({x, y}).toPoint(); }
    void clickPlot(double x, double y)
    {
        QTest::mouseClick(firstPlot(), Qt::LeftButton, {}, mapToPixel(x, y));
    }

    const Scene &scene() const { return session.document().scene(); }
    const Run &run(int index = 0) const { return *session.snapshot()->runs[index]; }
    QUndoStack &undoStack() { return session.document().undoStack(); }

    Session session;
    MainWindow window{session};
};

} // namespace downhill
