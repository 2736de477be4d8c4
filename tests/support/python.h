// Locates a Python interpreter that can import NumPy.
#pragma once

#include <QProcess>

namespace downhill {

// Returns an empty string if there is none.
inline const QString &findPythonWithNumPy()
{
    static const QString interpreter = [] {
        for (const char *program : {"python3", "/usr/bin/python3"}) {
            QProcess process;
            process.start(program, {"-c", "import numpy"});
            if (process.waitForFinished() && process.exitCode() == 0)
                return QString(program);
        }
        return QString();
    }();
    return interpreter;
}

} // namespace downhill
