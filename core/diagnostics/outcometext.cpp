#include "core/diagnostics/outcometext.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"

#include <utility>

namespace downhill {

QString outcomeName(OutcomeKind kind)
{
    const std::array<QString, outcomeKindCount> names{
        Tr::tr("Minimum"),     Tr::tr("Maximum"),  Tr::tr("Saddle"),    Tr::tr("Plateau"),
        Tr::tr("Oscillating"), Tr::tr("Diverged"), Tr::tr("Unbounded"), Tr::tr("Undefined"),
        Tr::tr("Kink"),        Tr::tr("Stalled"),  Tr::tr("Hovering"),  Tr::tr("Unfinished")};
    return names[size_t(kind)];
}

QString formatHeadline(const Run &run)
{
    if (run.status == RunStatus::Computing)
        return Tr::tr("Computing…");
    if (run.status != RunStatus::Complete)
        return run.status == RunStatus::Canceled ? Tr::tr("Stopped") : Tr::tr("How will it end?");

    const int n = run.lastStep();
    const auto selectByStep = [&](const QString &atStart, const QString &later) {
        return n == 0 ? atStart : later.arg(formatCount(n));
    };
    switch (run.outcome.kind) {
    case OutcomeKind::Minimum:
        return selectByStep(Tr::tr("Minimum at the start"), Tr::tr("Minimum in %1 step(s)", nullptr, n));
    case OutcomeKind::Maximum:
        return selectByStep(Tr::tr("Maximum at the start"), Tr::tr("Maximum in %1 step(s)", nullptr, n));
    case OutcomeKind::Saddle:
        return selectByStep(Tr::tr("Saddle at the start"), Tr::tr("Saddle in %1 step(s)", nullptr, n));
    case OutcomeKind::Plateau:
        return selectByStep(Tr::tr("Plateau at the start"), Tr::tr("Plateau after %1 step(s)", nullptr, n));
    case OutcomeKind::Oscillating:
        return run.outcome.period ? Tr::tr("Oscillates, period %1").arg(*run.outcome.period)
                                  : Tr::tr("Oscillates");
    case OutcomeKind::Diverged:
        return Tr::tr("Diverges");
    case OutcomeKind::Unbounded:
        return Tr::tr("Unbounded");
    case OutcomeKind::Undefined:
        return selectByStep(Tr::tr("Undefined at the start"), Tr::tr("Undefined at step %1"));
    case OutcomeKind::Kink:
        return selectByStep(Tr::tr("Kink at the start"), Tr::tr("Kink at step %1"));
    case OutcomeKind::Stalled:
        return selectByStep(Tr::tr("Stalled at the start"), Tr::tr("Stalled after %1 step(s)", nullptr, n));
    case OutcomeKind::Hovering:
        return run.evidence.traits.sign > 0 ? Tr::tr("Hovers near a minimum")
                                            : Tr::tr("Hovers near a maximum");
    case OutcomeKind::Unfinished:
        return Tr::tr("Unfinished after %1 step(s)", nullptr, n).arg(formatCount(n));
    }
    std::unreachable();
}

} // namespace downhill
