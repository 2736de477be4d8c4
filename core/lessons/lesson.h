// A lesson: a list of pages, each with a scene, text, and an optional question or challenge.
#pragma once

#include "core/diagnostics/outcometext.h"
#include "core/scene/compiledscene.h"

namespace downhill {

namespace limit {
constexpr int maxPageCount = 500;
constexpr int maxLessonTextLength = 10'000; // characters per title or text
} // namespace limit

// Asks for a prediction. The answer is computed from the run, so it stays correct when the page is edited.
struct Question
{
    enum class Kind { EndPoint, Outcome }; // click the final iterate, or select the outcome

    Kind kind = Kind::EndPoint;
    QString text;                     // empty for the default text
    int runIndex = 0;                 // into the scene's runs
    std::vector<OutcomeKind> choices; // empty for the default choices
    QString explanation;              // shown once the student has answered
    bool operator==(const Question &) const = default;
};

// Met by any run that satisfies all the given conditions within `maxSteps`.
struct Challenge
{
    QString text;     // if empty, generated from the conditions
    int maxSteps = 0; // 0 for no limit
    std::optional<OutcomeKind> outcome;
    std::optional<Point> goal; // to be reached within `goalRadius`
    double goalRadius = 0.1;
    std::optional<double> valueThreshold; // f must fall below it
    bool isStartFixed = false;
    bool isMethodFixed = false; // includes the update rule
    QString hint;
    QString explanation; // shown once it is met
    bool operator==(const Challenge &) const = default;
};

// Text supports **bold**, *italic*, `code`, $formulas$, blank lines between paragraphs and "- " list items.
// It cannot reference a file or a URL.
struct LessonPage
{
    QString title;
    QString text;
    Scene scene;
    std::optional<Question> question;
    std::optional<Challenge> challenge;
    int stepsPerSecond = 0; // of playback; 0 starts slowly and accelerates
    bool operator==(const LessonPage &) const = default;
};

struct Lesson
{
    QString title;
    QString description;
    std::vector<LessonPage> pages; // at least one
    bool operator==(const Lesson &) const = default;
};

// Checks the page count and the text lengths.
Expected<> validateLessonSize(const Lesson &lesson);

// Also checks that every page compiles. An error names the page.
Expected<> validateLesson(const Lesson &lesson);
Expected<CompiledScene> compileLesson(const Lesson &lesson); // validates it, and returns its first page

} // namespace downhill
