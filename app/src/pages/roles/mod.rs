mod list;
mod one;
mod queue;
mod tree;
mod wording;

pub use list::RolesPage;
pub use one::RolePage;
