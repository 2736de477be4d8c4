#include "core/base/tr.h"

#include <QTranslator>

namespace downhill {

void installTranslator()
{
    auto *translator = new QTranslator(QCoreApplication::instance());
    if (!translator->load(":/translations/en.qm") || !QCoreApplication::installTranslator(translator))
        qFatal("The resource translations/en.qm is missing or empty.");
}

} // namespace downhill
