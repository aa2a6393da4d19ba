//! Tables as data. A cell says what it holds, so one table filters, sorts, totals, exports and draws any rows.

mod arrangement;
mod builder;
mod cell;
mod column;
mod contents;
mod csv;
mod drawing;
mod rows;
mod sort_keys;

pub use arrangement::{Arrangement, Sort};
pub use builder::TableBuilder;
pub use cell::Cell;
pub use column::{Style, resource_id, title_with_unit};
pub use contents::Table;
pub use drawing::{ColumnChoice, DrawnCell, DrawnRow, Header, Heading};
pub use rows::Rows;
