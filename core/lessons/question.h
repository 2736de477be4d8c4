// The text and choices of a question, and the grading of a prediction.
#pragma once

#include "core/lessons/lesson.h"
#include "core/scene/compiledscene.h"

namespace downhill {

using OutcomeChoice = std::optional<OutcomeKind>; // nullopt is "Something else"

// Returns the index in `currentScene` of the question's run, matched by style; 0 if it was removed.
int findQuestionRunIndex(const LessonPage &page, const Scene &currentScene);

// Replaces the page's scene and updates its question's run index.
void setPageScene(LessonPage &page, const Scene &scene);

QString formatQuestion(const LessonPage &page);
std::vector<OutcomeChoice> listChoices(const Question &question);
QString formatChoice(OutcomeChoice choice);

bool isChoiceCorrect(const Question &question, OutcomeChoice choice, const Run &run);

// Whether `prediction` is within 5% of the viewport of the final iterate along each plotted axis.
bool isPredictionCorrect(PointView prediction, const Run &run, const CompiledScene &compiledScene);

// Describes the run's actual result in one sentence.
QString formatAnswer(const Question &question, const Run &run);

// Whether the scenes are equal apart from their view options.
bool hasSameRuns(const Scene &pageScene, Scene currentScene);

} // namespace downhill
