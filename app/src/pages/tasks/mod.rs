mod list;
mod log;
mod one;
mod sandbox;

pub use list::TasksPage;
pub use one::TaskPage;
