#include "core/optimizer/linesearch.h"

#include <algorithm>
#include <cmath>

namespace downhill {
namespace {

// resources/python/find_step_length.py has the same constants.
constexpr double valueTolerance = 1e-14;     // a smaller relative increase in f is rounding error
constexpr double maxInitialDistance = 0.01;  // short enough not to skip a minimum at ordinary scales
constexpr double minInitialDistance = 1e-13; // relative to ‖x‖, so that the trial point differs from x

// The bracket first expands slowly, so as not to skip a minimum, then quickly, to bound the trial count.
constexpr int slowExpansionCount = 30;
constexpr double slowExpansionFactor = 1.5;
constexpr double fastExpansionFactor = 4;
constexpr double minExpansionFactor = 1.05; // guarantees progress when extrapolating by a secant

constexpr int maxZoomCount = 200;         // bisection exhausts a double's precision sooner, except toward 0
constexpr double minBracketWidth = 1e-15; // relative to the step length; a few units in the last place
constexpr double maxSecantShrinkRatio = 0.6; // a bracket that shrinks more slowly is bisected

// Relative to 1 + ‖x‖. A step below the minimum is rounding error; descent past the maximum is unbounded.
constexpr double minStepDistance = 1e-14;
constexpr double maxStepDistance = 1e15;

// The line search of one lane, advanced one trial at a time.
class LineSearch
{
public:
    LineSearch() = default;
    LineSearch(const SearchState &state, double initialDerivative, double curvatureTolerance)
        : m_lower{0, state.value, initialDerivative},
          m_derivativeTolerance(-curvatureTolerance * initialDerivative),
          m_stepScale((1 + norm(state.point)) / norm(state.direction))
    {
    }

    // Consumes `state.trial`. Returns true after setting the next step length, or false after the result.
    bool advance(SearchState &state)
    {
        const FunctionSample &trial = state.trial;
        const bool isNonIncreasing = trial.value <= m_lower.value + valueTolerance * std::abs(m_lower.value);
        const bool isAcceptable = isNonIncreasing && !(std::abs(trial.derivative) > m_derivativeTolerance);
        const bool isDescending = isNonIncreasing && trial.derivative < 0;
        if (!m_isBracketed) {
            if (isDescending && !isAcceptable)
                return expandBracket(state);
            if (trial.value == -INFINITY)
                return finishSearch(state, SearchStatus::Unbounded);
            m_isBracketed = true;
            m_trialCount = 0;
        }
        if (isAcceptable)
            return finishSearch(state,
                                state.changesPoint() ? SearchStatus::Ok : SearchStatus::LineSearchFailed);
        (isDescending ? m_lower : m_upper) = trial;
        return zoomBracket(state);
    }

private:
    // Returns the root of the linear interpolant of φ′ between `a` and `b`.
    static double computeSecantStep(const FunctionSample &a, const FunctionSample &b)
    {
        return a.stepLength - a.derivative * (b.stepLength - a.stepLength) / (b.derivative - a.derivative);
    }

    static bool finishSearch(SearchState &state, SearchStatus status)
    {
        state.status = status;
        return false;
    }

    bool expandBracket(SearchState &state)
    {
        const FunctionSample &trial = state.trial;
        if (!(trial.stepLength <= maxStepDistance * m_stepScale))
            return finishSearch(state, SearchStatus::Unbounded);
        state.stepLength = trial.stepLength *
                           (m_trialCount++ < slowExpansionCount ? slowExpansionFactor : fastExpansionFactor);
        if (trial.derivative > m_lower.derivative)
            state.stepLength = std::clamp(computeSecantStep(m_lower, trial),
                                          minExpansionFactor * trial.stepLength, state.stepLength);
        m_lower = trial;
        return true;
    }

    // Secant steps converge superlinearly at a smooth minimum. Bisecting whenever the bracket shrinks too
    // slowly guarantees convergence.
    bool zoomBracket(SearchState &state)
    {
        const double bracketWidth = m_upper.stepLength - m_lower.stepLength;
        if (m_trialCount++ == maxZoomCount || bracketWidth <= minBracketWidth * m_upper.stepLength) {
            state.stepLength = m_lower.stepLength;
            return finishSearch(state, state.stepLength > minStepDistance * m_stepScale
                                           ? SearchStatus::Ok
                                           : SearchStatus::LineSearchFailed);
        }
        const double secant = computeSecantStep(m_lower, m_upper);
        const bool useSecant = m_upper.derivative > 0 && m_lower.stepLength < secant &&
                               secant < m_upper.stepLength &&
                               bracketWidth < maxSecantShrinkRatio * m_previousWidth;
        m_previousWidth = bracketWidth;
        state.stepLength = useSecant ? secant : m_lower.stepLength + bracketWidth / 2;
        return true;
    }

    FunctionSample m_lower;
    FunctionSample m_upper;
    double m_derivativeTolerance = 0;
    double m_stepScale = 0; // the step length that moves the point by 1 + |x|
    double m_previousWidth = INFINITY;
    int m_trialCount = 0;
    bool m_isBracketed = false;
};

} // namespace

double computeInitialStepLength(const SearchState &state)
{
    const double length = norm(state.direction);
    return std::max(std::min(state.learningRate * length, maxInitialDistance),
                    minInitialDistance * norm(state.point)) /
           length;
}

void runLineSearches(LineSearchFunction &function, SearchStates states, double curvatureTolerance)
{
    if (states.empty())
        return;
    std::vector<LineSearch> searches(states.back()->lane + 1);
    std::vector<SearchState *> activeStates;
    activeStates.reserve(states.size());
    for (SearchState *state : states) {
        state->status = SearchStatus::LineSearchFailed;
        // A schedule can make the initial step length 0, which expansion cannot increase.
        if (const double initialDerivative = dot(state->gradient, state->direction);
            initialDerivative < 0 && std::isnormal(state->stepLength)) {
            searches[state->lane] = LineSearch(*state, initialDerivative, curvatureTolerance);
            activeStates.push_back(state);
        }
    }
    function.iterateTrials(std::move(activeStates), &LineSearchFunction::evaluateDerivatives,
                           [&](SearchState &state) { return searches[state.lane].advance(state); });
    for (SearchState *state : states)
        state->stepLength = state->status == SearchStatus::Ok ? state->stepLength : 0;
}

} // namespace downhill
