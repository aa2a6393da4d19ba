mod flow_cells;
mod list;
mod one;
mod wording;

pub use list::FrameworksPage;
pub use one::FrameworkPage;
