// Names of variables and parameters. Each has a canonical ASCII form and a Unicode display form.
#pragma once

#include <QStringList>

namespace downhill {

// The part of canonicalizeName() that follows the parser's normalization: θ_{0} becomes theta0.
QString canonicalizeNormalizedName(QString name);

// Returns the display form: theta0 becomes θ₀.
QString formatName(const QString &name);

// A canonical name split for typesetting: theta0 is {θ, 0} and x_max is {x, max}.
struct NameParts
{
    QString stem;
    QString subscript;
};
NameParts splitSubscript(const QString &name);

// Natural sort order: a2 precedes a10.
void sortNaturally(QStringList &names);

QChar findGreekLetter(const QString &name); // null if not found
QString findGreekName(QChar letter);        // empty if not found

} // namespace downhill
