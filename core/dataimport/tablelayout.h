// Locates the data rows among a file's titles, header, units and notes.
#pragma once

#include "core/dataimport/csvcells.h"

#include <QStringList>

namespace downhill {

// From the top: titles, an optional header, units or a separator line, data, and notes. A row that could be
// data with a typo counts as data, so that it is reported instead of dropped.
struct TableLayout
{
    int titleRowCount = 0;
    int firstRow = 0; // of the data
    int endRow = 0;
    QStringList names;          // one per column; empty if unnamed
    QStringList alternateNames; // the first row of a two-row header; `names` is the second
    bool hasUnits = false;      // the row above the data holds units or a separator line
    std::vector<int> numericColumns;
};

// The layout has no data rows if `cells` has no numbers.
TableLayout detectTableLayout(const CsvCells &cells);

} // namespace downhill
