// The monkey test's oracle: detects stale state in the window. Each check returns a description of the
// mismatches, or an empty string.
#pragma once

#include "tests/support/windowfixture.h"

namespace downhill {

// Reference results computed from the scene alone, and cached until it changes.
struct ExpectedRuns
{
    std::optional<CompiledScene> compiledScene;
    std::vector<RunPtr> runs; // null until first needed
    QStringList notes;
};

// Returns false on a timeout: random input can start jobs that would take minutes.
inline bool waitForJobs(Session &session)
{
    constexpr int timeoutMs = 300;
    return QTest::qWaitFor([&] { return !session.jobManager().isBusy(); }, timeoutMs);
}

// Compares the runs, run cards, table and formula field with a recomputation. Jobs may be running.
QString checkRuns(WindowFixture &fixture, ExpectedRuns &expected);

// Compares fields, typeset formulas and plots with new widgets built from the scene, and checks the file
// round trip. No job may be running or have been canceled.
QString checkViews(WindowFixture &fixture);

} // namespace downhill
