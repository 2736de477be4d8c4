// The translation context for text outside Q_OBJECT classes, which use their own tr().
#pragma once

#include <QCoreApplication>

namespace downhill {

struct Tr
{
    Q_DECLARE_TR_FUNCTIONS(Downhill)
};

// Loads the English plural forms, without which "%n step(s)" is shown literally. Call it for each new
// application object.
void installTranslator();

} // namespace downhill
