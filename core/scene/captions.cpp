#include "core/scene/captions.h"

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/optimizer/method.h"

namespace downhill {
namespace {

QString formatFitCaption(const FitOptions &fit)
{
    if (!fit.data)
        return Tr::tr("Fitted to %1 for x from %2 to %3, by the integral of the squared difference")
            .arg(fit.target, formatNumber(fit.targetInterval.low, 6),
                 formatNumber(fit.targetInterval.high, 6));
    const int count = int(fit.data->x.size());
    const std::array captions{
        Tr::tr("Fitted to %1 against %2 (%3 row(s)), by the mean squared loss", nullptr, count),
        Tr::tr("Fitted to %1 against %2 (%3 row(s)), by the mean absolute loss", nullptr, count),
        Tr::tr("Fitted to %1 against %2 (%3 row(s)), by the mean logistic loss", nullptr, count)};
    return captions[std::to_underlying(fit.loss)].arg(fit.data->yName, fit.data->xName, formatCount(count));
}

} // namespace

QString sanitizeLine(const QString &text)
{
    std::u32string line = text.toStdU32String();
    std::ranges::replace_if(line, [](char32_t c) { return !QChar::isPrint(c) || QChar::isSpace(c); }, U' ');
    return QString::fromStdU32String(line).simplified();
}

QString formatObjectiveCaption(const CompiledScene &compiledScene)
{
    const Scene &scene = compiledScene.scene;
    QStringList parts;
    if (scene.fit) {
        parts << formatFitCaption(*scene.fit);
        if (scene.fit->standardize)
            parts << Tr::tr("with x standardised");
    } else {
        for (const QString &name : compiledScene.formula->parameters)
            parts << formatName(name) + " = " + formatNumber(scene.sliders.at(name).value, 10);
    }
    return sanitizeLine(parts.join(", "));
}

QString formatRunCaption(const RunOptions &options)
{
    QStringList parts =
        QStringList{formatMethodName(options), "α = " + formatNumber(options.learningRate, 10)} +
        describeActiveOptions(options);
    if (options.start)
        parts << Tr::tr("from %1").arg(formatPoint(*options.start, 6));
    QString caption = parts.join(", ");
    if (!options.customRule.isEmpty())
        caption += ": " + options.customRule.split('\n', Qt::SkipEmptyParts).join("; ");
    return sanitizeLine(caption);
}

} // namespace downhill
