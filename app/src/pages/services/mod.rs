mod list;
mod one;
mod wording;

pub use list::ServicesPage;
pub use one::ServicePage;
