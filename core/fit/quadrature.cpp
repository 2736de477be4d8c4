#include "core/fit/quadrature.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>

namespace downhill {
namespace {

constexpr int nodesPerPanel = 16; // exact to degree 31
constexpr int initialPanelCount = 8;
constexpr int maxPanelCount = 8192;
constexpr double quadratureTolerance = 1e-12;
constexpr double nodeRoundoff = 1e-15;           // relative; far from 0 it limits the attainable accuracy
constexpr double minRelativePanelLength = 1e-14; // relative to its center; a few ULPs
constexpr double minPanelFraction = 1e-40;       // of the interval; caps the depth near 0

// The positive roots of the Legendre polynomial P₁₆, and their weights.
constexpr std::array<std::array<double, 2>, nodesPerPanel / 2> legendreRule{{
    {0.09501250983763744, 0.1894506104550685},
    {0.2816035507792589, 0.18260341504492358},
    {0.45801677765722737, 0.16915651939500254},
    {0.6178762444026438, 0.14959598881657674},
    {0.755404408355003, 0.12462897125553388},
    {0.8656312023878318, 0.09515851168249279},
    {0.9445750230732326, 0.062253523938647894},
    {0.9894009349916499, 0.027152459411754096},
}};

void addNodes(const Interval &panel, int subdivisionCount, Quadrature::Nodes &nodes)
{
    const double radius = panel.length() / subdivisionCount / 2;
    for (int subinterval = 0; subinterval < subdivisionCount; ++subinterval) {
        for (const auto &[root, weight] : legendreRule) {
            for (const int side : {-1, 1}) {
                nodes.x.push_back(panel.cellCenter(subinterval, subdivisionCount) + side * root * radius);
                nodes.weights.push_back(weight * radius);
            }
        }
    }
}

// A panel's error is estimated as the difference between its rule and that of its two halves.
struct PanelEstimate
{
    Interval panel;
    double squareIntegral = 0;
    double valueError = 0;
    double squareError = 0;
    std::optional<double> nonFiniteX;
};

PanelEstimate estimatePanel(const Interval &panel, const Quadrature::Function &g)
{
    Quadrature::Nodes nodes;
    addNodes(panel, 1, nodes);
    addNodes(panel, 2, nodes);
    const std::vector<double> values = g(nodes.x);
    PanelEstimate result{panel};
    for (size_t i = 0; i < values.size(); ++i) {
        const double term = (i < nodesPerPanel ? -1 : 1) * nodes.weights[i] * values[i];
        result.valueError += term;
        result.squareError += term * values[i];
        result.squareIntegral += i < nodesPerPanel ? 0 : term * values[i];
        if (!std::isfinite(values[i] * values[i]))
            result.nonFiniteX = nodes.x[i];
    }
    return result;
}

} // namespace

Quadrature::Quadrature(const Interval &interval) : m_interval(interval)
{
    for (int i = 0; i < initialPanelCount; ++i)
        m_panels.push_back({interval.interpolate(double(i) / initialPanelCount),
                            interval.interpolate(double(i + 1) / initialPanelCount)});
}

std::expected<void, double> Quadrature::refinePanels(const Function &g)
{
    std::vector<PanelEstimate> estimates(m_panels.size());
    std::ranges::transform(m_panels, estimates.begin(),
                           [&](Interval panel) { return estimatePanel(panel, g); });

    const double relativeMagnitude =
        std::max(std::abs(m_interval.low), std::abs(m_interval.high)) / m_interval.length();
    const double tolerance = std::max(quadratureTolerance, nodeRoundoff * relativeMagnitude);
    for (;;) {
        double squareIntegral = 0;
        for (const PanelEstimate &estimate : estimates) {
            if (estimate.nonFiniteX)
                return std::unexpected(*estimate.nonFiniteX);
            squareIntegral += estimate.squareIntegral;
        }
        const double integralBound = std::sqrt(squareIntegral * m_interval.length()); // ≥ ∫|g|
        std::vector<PanelEstimate> refined;
        for (const PanelEstimate &estimate : estimates) {
            if (std::abs(estimate.valueError) <= tolerance * integralBound &&
                std::abs(estimate.squareError) <= tolerance * squareIntegral) {
                refined.push_back(estimate);
                continue;
            }
            const double middle = estimate.panel.interpolate(0.5);
            const double minLength =
                std::max(minRelativePanelLength * std::abs(middle), minPanelFraction * m_interval.length());
            if (estimates.size() > maxPanelCount || estimate.panel.length() < minLength)
                return std::unexpected(middle);
            refined.push_back(estimatePanel({estimate.panel.low, middle}, g));
            refined.push_back(estimatePanel({middle, estimate.panel.high}, g));
        }
        if (refined.size() == estimates.size())
            break;
        estimates = std::move(refined);
    }
    m_panels.assign_range(estimates | std::views::transform(&PanelEstimate::panel));
    return {};
}

Quadrature::Nodes Quadrature::computeNodes(int subdivisionCount) const
{
    Nodes nodes;
    // Twice the density that the known integrands need, as a margin for a model that varies faster.
    for (const Interval &panel : m_panels)
        addNodes(panel, 2 * subdivisionCount, nodes);
    return nodes;
}

} // namespace downhill
