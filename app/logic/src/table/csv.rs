use super::column::Style;
use super::rows::Rows;
use itertools::Itertools;
use model::pace::Pace;
use model::words::csv_line;

impl Rows {
    /// With every column, and amounts unrounded.
    pub async fn csv(&self, pace: &Pace) -> String {
        let table = &self.table;
        let columns = table.columns.iter().positions(|column| column.is_in_file).collect_vec();
        let value = |column: usize, row| {
            let cell = table.cell(column, row);
            match cell.number {
                Some(number) if table.columns[column].style == Style::Number => number.to_string(),
                _ => cell.in_file.unwrap_or(cell.text),
            }
        };
        let mut text = csv_line(columns.iter().map(|&column| table.columns[column].file_title.clone()));
        for (done, &row) in self.order.iter().enumerate() {
            text += &csv_line(columns.iter().map(|&column| value(column, row)));
            // A cell of a slow column is a step by itself.
            pace.step(done, self.len()).await;
        }
        text
    }
}
