// Fuzzes data import. Either every table row yields one finite point, or the input is rejected.
#include "core/dataimport/datatable.h"

using namespace downhill;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const Expected<DataTable> table = DataTable::parse(QByteArray(data, qsizetype(size)));
    if (!table)
        return 0;
    table->describeSkippedRows();
    for (const QString &selector :
         {QString(), QString("2,1"), table->columnTitle(0) + ',' + table->columnTitle(1)}) {
        const Expected<ColumnPair> columns = table->findColumns(selector);
        const Expected<DataSet> points =
            columns ? table->extractDataSet(*columns) : std::unexpected(columns.error());
        if (points && (points->x.size() != table->rowCount() || !isFinite(points->x) || !isFinite(points->y)))
            qFatal("Invariant violated: each row is one finite point");
    }
    return 0;
}
