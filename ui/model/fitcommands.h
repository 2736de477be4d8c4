// Undoable commands that change a fit. Each is one undo entry, and reports side effects and errors as status
// messages.
#pragma once

#include "core/fit/fitoptions.h"

#include <functional>
#include <optional>

namespace downhill {

class Session;

class FitCommands
{
public:
    explicit FitCommands(Session &session) : m_session(session) {}

    void beginFit(); // replaces the scene with the linear fit example
    void endFit();

    // These begin a fit if there is none. They autoscale the view and rescale the learning rates by the
    // change in curvature, since the stable rate can differ by a factor of 10⁶ between data sets. If the
    // curvature needs a background QR factorization, the edit is committed after it; see FitReducer.
    void setData(const std::shared_ptr<const DataSet> &data, std::optional<Loss> loss = {});
    void useTargetFunction();
    void setStandardized(bool standardize);
    void setLoss(Loss loss);

    // Sets the start of every run, autoscales the view and scales the largest rate to 1 / curvature at
    // `start`.
    void setStart(const Point &start);

    // These preserve the view and the rates, so that the change in the loss is visible. For the logistic
    // loss, `y` is rounded to 0 or 1.
    void setPoint(int rowIndex, double x, double y); // appends if `rowIndex` equals the row count
    void removePoint(int rowIndex);

private:
    void editFitOptions(const QString &undoText, const std::function<void(FitOptions &)> &changeOptions);
    void commitPoints(const QString &undoText, DataSet data, const QString &mergeKey);

    Session &m_session;
};

} // namespace downhill
