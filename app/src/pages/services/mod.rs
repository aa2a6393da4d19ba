mod list;
mod logs;
mod one;
mod wording;

pub use list::ServicesPage;
pub use one::ServicePage;
