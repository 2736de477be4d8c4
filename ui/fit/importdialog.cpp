#include "ui/fit/importdialog.h"

#include "core/base/numberformat.h"
#include "ui/model/session.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>

namespace downhill {
namespace {

class PreviewModel : public QAbstractTableModel
{
public:
    PreviewModel(std::shared_ptr<const DataTable> table, const Theme &theme, QObject *parent)
        : QAbstractTableModel(parent), m_table(std::move(table)),
          m_highlightColor(blendColors(theme.card, theme.accent, 0.12))
    {
    }

    void setSelectedColumns(ColumnPair columns)
    {
        m_selectedColumns = columns;
        emit headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
        emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : m_table->rowCount();
    }
    int columnCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : m_table->columnCount();
    }

    QVariant data(const QModelIndex &cell, int role) const override
    {
        if (role == Qt::DisplayRole)
            return m_table->text(cell.row(), cell.column()).left(maxTextLength);
        if (role == Qt::BackgroundRole &&
            (cell.column() == m_selectedColumns.x || cell.column() == m_selectedColumns.y))
            return m_highlightColor;
        return {};
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole)
            return {};
        if (orientation == Qt::Vertical)
            return QString::number(m_table->rowNumber(section));
        const QString prefix = section == m_selectedColumns.x   ? "x: "
                               : section == m_selectedColumns.y ? "y: "
                                                                : "";
        return QString(prefix + m_table->columnTitle(section).left(maxTextLength));
    }

    static constexpr int maxTextLength = 80;

private:
    std::shared_ptr<const DataTable> m_table;
    QColor m_highlightColor;
    ColumnPair m_selectedColumns;
};

} // namespace

ImportDialog::ImportDialog(Session &session, std::shared_ptr<const DataTable> table, QWidget *parent)
    : QDialog(parent), m_session(session), m_table(std::move(table)), m_tableView(new QTableView),
      m_form(new QFormLayout), m_decimalComboBox(new QComboBox), m_statusLabel(createPlainLabel()),
      m_job(session.jobManager())
{

    m_tableView->setAccessibleName(tr("Preview of the table"));
    m_tableView->setModel(new PreviewModel(m_table, session.theme(), this));
    m_tableView->setTabKeyNavigation(false);
    m_tableView->horizontalHeader()->setDefaultSectionSize(session.theme().px(130));

    const std::vector<int> &numericColumns = m_table->numericColumns();
    const ColumnPair initialColumns = m_table->findColumns().value_or(
        numericColumns.size() >= 2 ? ColumnPair{numericColumns[0], numericColumns[1]} : ColumnPair());
    m_xComboBox = createColumnComboBox(initialColumns.x);
    m_yComboBox = createColumnComboBox(initialColumns.y);
    m_decimalComboBox->addItems({tr("As the numbers show"), tr("Point: 1,234.5"), tr("Comma: 1.234,5")});
    connect(m_decimalComboBox, &QComboBox::currentIndexChanged, this, &ImportDialog::parsePoints);
    m_form->addRow(tr("Column for &x"), m_xComboBox);
    m_form->addRow(tr("Column for &y"), m_yComboBox);
    m_form->addRow(tr("&Decimal mark"), m_decimalComboBox);
    m_form->setRowVisible(m_decimalComboBox, false);
    m_statusLabel->setWordWrap(true);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_acceptButton = buttons->addButton(tr("Use these points"), QDialogButtonBox::AcceptRole);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&m_job, &Job::canceledByUser, this, &QDialog::reject);

    setLayout(createColumn({m_form, {m_tableView, 1}, m_statusLabel, buttons}));
    m_acceptButton->setDefault(true); // requires the button to be in its dialog already
    resize(session.theme().px(620), session.theme().px(500));
    parsePoints();
}

QComboBox *ImportDialog::createColumnComboBox(int column)
{
    auto *comboBox = new QComboBox;
    for (int i = 0; i < m_table->columnCount(); ++i)
        comboBox->addItem(m_table->columnTitle(i).left(PreviewModel::maxTextLength));
    comboBox->setCurrentIndex(column);
    connect(comboBox, &QComboBox::currentIndexChanged, this, &ImportDialog::parsePoints);
    return comboBox;
}

void ImportDialog::parsePoints()
{
    const ColumnPair columns{m_xComboBox->currentIndex(), m_yComboBox->currentIndex()};
    const int separatorIndex = m_decimalComboBox->currentIndex();
    static_cast<PreviewModel *>(m_tableView->model())->setSelectedColumns(columns);
    m_points.reset();
    m_acceptButton->setEnabled(false);
    m_job.start([this, table = m_table, columns, separatorIndex](const TaskContext &,
                                                                 const Job::PostResult &postResult) {
        const auto separator =
            separatorIndex > 0 ? std::optional(DecimalSeparator(separatorIndex - 1)) : std::nullopt;
        const auto points = table->extractDataSet(columns, separator).transform([](DataSet dataSet) {
            return std::make_shared<const DataSet>(std::move(dataSet));
        });
        postResult([this, points] { showParseResult(points); });
    });
}

void ImportDialog::showParseResult(const Expected<std::shared_ptr<const DataSet>> &points)
{
    m_points = points.value_or(nullptr);
    m_acceptButton->setEnabled(points.has_value());
    setTextColor(*m_statusLabel, points ? m_session.theme().text : m_session.theme().error);
    const int rowCount = m_table->rowCount();
    const QString countText = tr("%1 point(s).", nullptr, rowCount).arg(formatCount(rowCount));
    m_statusLabel->setText(points ? countText + ' ' + m_table->describeSkippedRows()
                                  : points.error().message);
    if (!points && points.error().inputId == InputId::DecimalSeparator)
        m_form->setRowVisible(m_decimalComboBox, true);
}

} // namespace downhill
