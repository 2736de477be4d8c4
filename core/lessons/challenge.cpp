#include "core/lessons/challenge.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/diagnostics/outcometext.h"

#include <algorithm>
#include <ranges>

namespace downhill {
namespace {

using Status = ChallengeResult::Status;

// Standardization changes the parameters' units but not the loss, so it is allowed.
std::optional<FitOptions> clearStandardization(std::optional<FitOptions> fit)
{
    if (fit)
        fit->standardize = false;
    return fit;
}

QString findSceneViolation(const LessonPage &page, const Scene &currentScene)
{
    const auto getBinding = [](const auto &slider) { return std::pair(slider.first, slider.second.value); };
    if (currentScene.formula.simplified().remove(' ') != page.scene.formula.simplified().remove(' ') ||
        !std::ranges::equal(currentScene.sliders, page.scene.sliders, {}, getBinding, getBinding))
        return Tr::tr("The challenge is for the page's own function.");
    if (clearStandardization(currentScene.fit) != clearStandardization(page.scene.fit))
        return Tr::tr("The challenge is for the page's own data, target and loss.");
    if (currentScene.criteria.effectiveTolerance() > page.scene.criteria.effectiveTolerance())
        return Tr::tr("A looser tolerance does not count.");
    return {};
}

QString findRunViolation(const LessonPage &page, const Scene &currentScene, int runIndex)
{
    bool hasSameStart = false;
    bool hasSameMethod = false;
    for (const auto &[i, options] : std::views::enumerate(page.scene.runs)) {
        hasSameStart |= page.scene.effectiveStart(i) == currentScene.effectiveStart(runIndex);
        hasSameMethod |= options.method == currentScene.runs[runIndex].method &&
                         options.customRule == currentScene.runs[runIndex].customRule;
    }
    if (page.challenge->isStartFixed && !hasSameStart)
        return Tr::tr("The start must not be changed.");
    if (page.challenge->isMethodFixed && !hasSameMethod)
        return Tr::tr("The method must not be changed.");
    return {};
}

// A challenge without conditions asks for a minimum.
std::optional<OutcomeKind> selectTargetOutcome(const Challenge &challenge)
{
    const bool hasCondition = challenge.outcome || challenge.goal || challenge.valueThreshold;
    return hasCondition ? challenge.outcome : OutcomeKind::Minimum;
}

// If an outcome is required, the other conditions must hold at the last step.
std::optional<int> findFirstSatisfyingStep(const Challenge &challenge, const Run &run)
{
    const std::optional<OutcomeKind> outcome = selectTargetOutcome(challenge);
    if (outcome && outcome != run.outcome.kind)
        return {};
    if (challenge.goal && std::ssize(*challenge.goal) != run.dimension)
        return {};
    for (int n = outcome ? run.lastStep() : 0; n <= run.lastStep(); ++n) {
        if ((!challenge.goal || distance(run.point(n), *challenge.goal) <= challenge.goalRadius) &&
            (!challenge.valueThreshold || run.value(n) < *challenge.valueThreshold))
            return n;
    }
    return {};
}

ChallengeResult evaluateRun(const LessonPage &page, const Scene &currentScene, int runIndex, const Run &run)
{
    if (const QString violation = findRunViolation(page, currentScene, runIndex); !violation.isEmpty())
        return {Status::ConstraintViolated, runIndex, 0, violation};
    const std::optional<int> step = findFirstSatisfyingStep(*page.challenge, run);
    if (!step)
        return {Status::NotMet, runIndex, 0, Tr::tr("The run does not reach the goal.")};
    const bool isMet = page.challenge->maxSteps <= 0 || *step <= page.challenge->maxSteps;
    const QString message = isMet ? Tr::tr("It takes %1 step(s).", nullptr, *step)
                                  : Tr::tr("It reaches the goal, but takes %1 step(s).", nullptr, *step);
    return {isMet ? Status::Met : Status::StepLimitExceeded, runIndex, *step,
            message.arg(formatCount(*step))};
}

} // namespace

ChallengeResult evaluateChallenge(const LessonPage &page, const Scene &currentScene,
                                  const std::vector<RunPtr> &runs)
{
    if (const QString violation = findSceneViolation(page, currentScene); !violation.isEmpty())
        return {Status::ConstraintViolated, 0, 0, violation};
    std::optional<ChallengeResult> best;
    for (int i = 0; i < std::ssize(runs); ++i) {
        if (!runs[i])
            continue;
        const ChallengeResult result = evaluateRun(page, currentScene, i, *runs[i]);
        if (!best || std::pair(result.status, -result.step) > std::pair(best->status, -best->step))
            best = result;
    }
    if (best && best->status == Status::NotMet && runs.size() > 1)
        best->message = Tr::tr("No run reaches the goal.");
    return best.value_or(ChallengeResult());
}

QString formatChallenge(const Challenge &challenge)
{
    if (!challenge.text.trimmed().isEmpty())
        return challenge.text;
    QStringList sentences;
    if (const std::optional<OutcomeKind> outcome = selectTargetOutcome(challenge))
        sentences << Tr::tr("End with the verdict “%1”.").arg(outcomeName(*outcome));
    if (challenge.goal)
        sentences << Tr::tr("Come within %1 of %2.")
                         .arg(formatNumber(challenge.goalRadius), formatPoint(*challenge.goal));
    if (challenge.valueThreshold)
        sentences << Tr::tr("Get f below %1.").arg(formatNumber(*challenge.valueThreshold));
    if (challenge.maxSteps > 0)
        sentences << Tr::tr("Take at most %1 step(s).", nullptr, challenge.maxSteps)
                         .arg(formatCount(challenge.maxSteps));
    if (challenge.isStartFixed)
        sentences << Tr::tr("Keep the start.");
    if (challenge.isMethodFixed)
        sentences << Tr::tr("Keep the method.");
    return sentences.join(' ');
}

} // namespace downhill
