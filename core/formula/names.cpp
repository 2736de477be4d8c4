#include "core/formula/names.h"

#include <QHash>

#include <algorithm>

namespace downhill {
namespace {

// In code point order. "sigma" occurs twice because ς precedes σ.
const QStringList greekNames = QString("alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi "
                                       "omicron pi rho sigma sigma tau upsilon phi chi psi omega")
                                   .split(' ');

constexpr char16_t firstGreekLetter = u'α';

QString capitalize(const QString &name)
{
    return name.left(1).toUpper() + name.mid(1);
}

qsizetype findStemLength(const QString &name)
{
    return std::ranges::find_if_not(name, [](QChar c) { return c.isLetter(); }) - name.begin();
}

} // namespace

QChar findGreekLetter(const QString &name)
{
    static const QHash<QString, QChar> letters = [] {
        QHash<QString, QChar> byName{{"epsilon", u'ε'}, {"Epsilon", u'Ε'}};
        QChar letter = firstGreekLetter;
        for (const QString &letterName : greekNames) {
            byName[letterName] = letter;
            byName[capitalize(letterName)] = letter.toUpper();
            ++letter.unicode();
        }
        return byName;
    }();
    return letters.value(name);
}

QString findGreekName(QChar letter)
{
    const QString name = greekNames.value(letter.toLower().unicode() - firstGreekLetter);
    return letter.isUpper() ? capitalize(name) : name;
}

QString canonicalizeNormalizedName(QString name)
{
    name.remove('{').remove('}').remove('[').remove(']');

    const auto spellOutGreek = [](const QString &part) {
        const QChar letter = part.size() == 1 ? part[0] : findGreekLetter(part);
        const QString greek = findGreekName(letter);
        return greek.isEmpty() ? part : greek;
    };
    QString result;
    for (const QString &segment : name.split('_')) {
        const QString part = segment.trimmed();
        const qsizetype length = findStemLength(part);
        const bool isIndex = length == 0 && !result.isEmpty() && result.back().isLetter();
        result +=
            (result.isEmpty() || isIndex ? "" : "_") + spellOutGreek(part.left(length)) + part.mid(length);
    }
    return result;
}

NameParts splitSubscript(const QString &name)
{
    const qsizetype length = findStemLength(name);
    const QString stem = name.left(length);
    const QString subscript = name.mid(name.mid(length, 1) == "_" ? length + 1 : length);
    const auto toDisplayForm = [](const QString &part) {
        return findGreekLetter(part).isNull() ? part : QString(findGreekLetter(part));
    };
    return {toDisplayForm(stem), toDisplayForm(subscript)};
}

QString formatName(const QString &name)
{
    auto [stem, subscript] = splitSubscript(name);
    if (!std::ranges::all_of(subscript, [](QChar c) { return c.isDigit(); }))
        return stem.isEmpty() ? name : stem + '_' + subscript;
    for (QChar &digit : subscript)
        digit = QChar(char16_t(u'₀' + digit.digitValue()));
    return stem + subscript;
}

void sortNaturally(QStringList &names)
{
    std::ranges::sort(names, {}, [](const QString &name) {
        const QString stem = name.left(findStemLength(name));
        return std::tuple(stem.toLower(), stem, name.size(), name);
    });
}

} // namespace downhill
