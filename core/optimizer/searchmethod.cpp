#include "core/optimizer/searchmethod.h"

#include "core/optimizer/linesearch.h"

#include <Eigen/LU>

#include <algorithm>

namespace downhill {
namespace {

auto mapColumn(auto span)
{
    return Eigen::VectorXd::Map(span.data(), Eigen::Index(span.size()));
}

// The vectors at the start of a state's memory. Conjugate gradient stores its direction as PreviousStep.
enum MemoryVector { PreviousGradient, PreviousStep, MemoryVectorCount };

Eigen::Map<Eigen::VectorXd> mapMemoryVector(const SearchState &state, MemoryVector index)
{
    return mapColumn(state.memory.subspan(index * state.point.size(), state.point.size()));
}

// Backtracking line search (Nocedal and Wright, 2006, algorithm 3.1): shrinks t until the Armijo (1966)
// condition f(x − t·g) ≤ f(x) − c·t·‖g‖² holds.
void runBacktracking(LineSearchFunction &function, SearchStates states)
{
    constexpr int maxTrialCount = 10'000; // bounds the work for a shrink factor close to 1
    const double shrinkFactor = function.hyperparameter("shrink");
    const double armijoConstant = function.hyperparameter("c");
    const auto checkTrialStep = [](SearchState &state) {
        const bool isValid = state.changesPoint() && state.evaluations.valueCount < maxTrialCount;
        state.status = isValid ? SearchStatus::Ok : SearchStatus::LineSearchFailed;
        return isValid;
    };
    std::array<double, maxBatchSize> sufficientDecrease{};
    std::vector<SearchState *> activeStates;
    for (SearchState *state : states) {
        mapColumn(state->direction) = -mapColumn(state->gradient);
        state->stepLength = state->learningRate;
        sufficientDecrease[state->lane] = armijoConstant * dot(state->gradient, state->gradient);
        if (checkTrialStep(*state))
            activeStates.push_back(state);
    }
    function.iterateTrials(
        std::move(activeStates), &LineSearchFunction::evaluateValues, [&](SearchState &state) {
            if (state.trial.value <= state.value - state.stepLength * sufficientDecrease[state.lane])
                return false;
            state.stepLength *= shrinkFactor;
            return checkTrialStep(state);
        });
}

void runSteepestDescentSearch(LineSearchFunction &function, SearchStates states, double curvatureTolerance)
{
    for (SearchState *state : states) {
        mapColumn(state->direction) = -mapColumn(state->gradient);
        state->stepLength = computeInitialStepLength(*state);
    }
    runLineSearches(function, states, curvatureTolerance);
}

// Steepest descent with an exact line search (Cauchy, 1847; Curry, 1944).
void runExactLineSearch(LineSearchFunction &function, SearchStates states)
{
    constexpr double curvatureTolerance = 1e-10; // makes consecutive steps orthogonal to ten digits
    runSteepestDescentSearch(function, states, curvatureTolerance);
}

// Nonlinear conjugate gradient with the Polak–Ribière+ coefficient β = max(0, gᵀ(g − g₋)/‖g₋‖²) (Gilbert and
// Nocedal, 1992). Restarts along −∇f if the line search fails.
void runConjugateGradient(LineSearchFunction &function, SearchStates states)
{
    constexpr double curvatureTolerance = 1e-8; // conjugacy requires a nearly exact line search
    std::vector<SearchState *> restartStates;
    for (SearchState *state : states) {
        const auto gradient = mapColumn(state->gradient);
        const auto previousGradient = mapMemoryVector(*state, PreviousGradient);
        const double previousSquaredNorm = previousGradient.squaredNorm();
        const double beta =
            previousSquaredNorm > 0
                ? std::max(0.0, gradient.dot(gradient - previousGradient) / previousSquaredNorm)
                : 0;
        mapColumn(state->direction) = beta * mapMemoryVector(*state, PreviousStep) - gradient;
        state->stepLength = computeInitialStepLength(*state);
        if (beta > 0)
            restartStates.push_back(state);
    }
    runLineSearches(function, states, curvatureTolerance);
    std::erase_if(restartStates,
                  [](const SearchState *state) { return state->status != SearchStatus::LineSearchFailed; });
    runSteepestDescentSearch(function, restartStates, curvatureTolerance);
    for (const SearchState *state : states) {
        mapMemoryVector(*state, PreviousGradient) = mapColumn(state->gradient);
        mapMemoryVector(*state, PreviousStep) = mapColumn(state->direction);
    }
}

// The BFGS approximation; zero until the first update.
Eigen::Map<Eigen::MatrixXd> mapInverseHessian(const SearchState &state)
{
    const auto size = Eigen::Index(state.point.size());
    return {state.memory.data() + size * Eigen::Index(MemoryVectorCount), size, size};
}

// The BFGS quasi-Newton method (Nocedal and Wright, 2006, algorithm 6.1). Restarts along −∇f if the line
// search fails.
void runBfgs(LineSearchFunction &function, SearchStates states)
{
    Eigen::VectorXd gradientChange;
    Eigen::VectorXd product;
    Eigen::VectorXd updateVector;
    for (SearchState *state : states) {
        // The update is skipped unless sᵀy > 0, which keeps the approximation positive definite.
        auto inverse = mapInverseHessian(*state);
        const auto step = mapMemoryVector(*state, PreviousStep);
        gradientChange = mapColumn(state->gradient) - mapMemoryVector(*state, PreviousGradient);
        if (const double curvature = step.dot(gradientChange); curvature > 0) {
            if (inverse(0, 0) == 0) // the initial scaling of equation 6.20
                inverse.diagonal().setConstant(curvature / gradientChange.squaredNorm());
            product = inverse.lazyProduct(gradientChange);
            updateVector = ((1 + gradientChange.dot(product) / curvature) / 2 * step - product) / curvature;
            inverse +=
                updateVector.lazyProduct(step.transpose()) + step.lazyProduct(updateVector.transpose());
        }
        // Uses an aligned temporary: with FMA, Eigen's rounding depends on the destination address.
        product = inverse.lazyProduct(mapColumn(state->gradient));
        mapColumn(state->direction) = -product;
        state->stepLength = 1;
    }

    constexpr double curvatureTolerance = 0.5; // loose, since a quasi-Newton step is already well scaled
    constexpr double restartCurvatureTolerance = 0.1; // tighter, since a step along −∇f is not
    runLineSearches(function, states, curvatureTolerance);
    std::vector<SearchState *> restartStates;
    for (SearchState *state : states) {
        if (state->status == SearchStatus::LineSearchFailed) {
            mapInverseHessian(*state).setZero();
            restartStates.push_back(state);
        }
    }
    runSteepestDescentSearch(function, restartStates, restartCurvatureTolerance);
    for (const SearchState *state : states) {
        mapMemoryVector(*state, PreviousGradient) = mapColumn(state->gradient);
        mapMemoryVector(*state, PreviousStep) = state->stepLength * mapColumn(state->direction);
    }
}

template <int size>
void solveNewtonSystems(const std::vector<double> &hessians, SearchStates states)
{
    using Matrix = Eigen::Matrix<double, size, size>;
    using Column = Eigen::Matrix<double, size, 1>;
    const auto dimension = Eigen::Index(states.front()->point.size());
    Matrix hessian = Matrix::Zero(dimension, dimension);
    Eigen::FullPivLU<Matrix> lu(dimension, dimension);
    constexpr double minRelativePivot = 1e-15; // a smaller one is rounding error
    lu.setThreshold(minRelativePivot);
    for (size_t i = 0; i < states.size(); ++i) {
        SearchState &state = *states[i];
        for (Eigen::Index entry = 0; entry < hessian.size(); ++entry)
            hessian(entry) = hessians[entry * states.size() + i];
        if (hessian.allFinite() && lu.compute(hessian).isInvertible()) {
            Column::Map(state.direction.data(), dimension) =
                lu.solve(-Column::Map(state.gradient.data(), dimension));
            state.stepLength = state.learningRate;
        } else {
            state.status = SearchStatus::SingularHessian;
        }
    }
}

// Newton's method, with neither a line search nor Hessian modification: x ← x − α·H⁻¹g.
void runNewton(LineSearchFunction &function, SearchStates states)
{
    // Basin maps have two variables, for which a fixed-size matrix is several times faster.
    const auto solve =
        states.front()->point.size() == 2 ? solveNewtonSystems<2> : solveNewtonSystems<Eigen::Dynamic>;
    solve(function.evaluateHessians(states), states);
}

// Compass search (Kolda, Lewis and Torczon, 2003) with a fixed step length: moves to the lowest of the 2n
// points x ± α·eᵢ.
void runCompassSearch(LineSearchFunction &function, SearchStates states)
{
    struct Neighbor
    {
        size_t axis = 0;
        double sign = 0;
        double value = 0;
    };
    std::vector<Neighbor> bestNeighbors;
    for (SearchState *state : states) {
        state->stepLength = state->learningRate;
        bestNeighbors.push_back({.value = state->value});
    }
    for (size_t axis = 0; axis < states.front()->point.size(); ++axis) {
        for (const double sign : {1.0, -1.0}) {
            for (SearchState *state : states)
                state->direction[axis] = sign;
            function.evaluateValues(states);
            for (size_t i = 0; i < states.size(); ++i) {
                states[i]->direction[axis] = 0;
                if (states[i]->trial.value < bestNeighbors[i].value)
                    bestNeighbors[i] = {axis, sign, states[i]->trial.value};
            }
        }
    }
    for (size_t i = 0; i < states.size(); ++i) {
        states[i]->direction[bestNeighbors[i].axis] = bestNeighbors[i].sign;
        states[i]->status = bestNeighbors[i].sign == 0 ? SearchStatus::NoLowerNeighbor : SearchStatus::Ok;
    }
}

constexpr auto searchMethods = std::to_array<SearchMethod>({
    {.id = "backtracking",
     .computeStep = runBacktracking,
     .lineSearch = LineSearchKind::Armijo,
     .evaluationsPerStep = 5},
    {.id = "line-search", .computeStep = runExactLineSearch, .evaluationsPerStep = 15},
    {.id = "conjugate",
     .computeStep = runConjugateGradient,
     .direction = SearchDirection::ConjugateGradient,
     .memorySize = [](int dimension) { return MemoryVectorCount * dimension; },
     .evaluationsPerStep = 15},
    {.id = "bfgs",
     .computeStep = runBfgs,
     .direction = SearchDirection::QuasiNewton,
     .memorySize = [](int dimension) { return (MemoryVectorCount + dimension) * dimension; },
     .evaluationsPerStep = 4},
    {.id = "newton",
     .computeStep = runNewton,
     .direction = SearchDirection::Newton,
     .lineSearch = LineSearchKind::None,
     .evaluationsPerStep = 6},
    {.id = "neighbours",
     .computeStep = runCompassSearch,
     .direction = SearchDirection::Compass,
     .lineSearch = LineSearchKind::None,
     .usesGradient = false,
     .evaluationsPerStep = 5},
});

} // namespace

const SearchMethod *findSearchMethod(const QString &id)
{
    for (const SearchMethod &method : searchMethods) {
        if (id == QLatin1String(method.id))
            return &method;
    }
    return nullptr;
}

} // namespace downhill
