// Evaluates a page's challenge against the student's current runs.
#pragma once

#include "core/lessons/lesson.h"
#include "core/optimizer/run.h"

namespace downhill {

struct ChallengeResult
{
    // From worst to best.
    enum class Status {
        ConstraintViolated, // a setting that must stay fixed was changed
        NotMet,
        StepLimitExceeded,
        Met,
    };

    Status status = Status::NotMet;
    int runIndex = 0; // of the best run
    int step = 0;     // at which it met the conditions
    QString message;
};

// `runs` belong to `currentScene`; null entries are skipped. The objective, sliders and data must match the
// page's, and the tolerance must be no looser.
ChallengeResult evaluateChallenge(const LessonPage &page, const Scene &currentScene,
                                  const std::vector<RunPtr> &runs);

// Returns `challenge.text` or, if that is blank, a description of the conditions.
QString formatChallenge(const Challenge &challenge);

} // namespace downhill
