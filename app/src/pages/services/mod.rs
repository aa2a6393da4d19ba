mod deploys;
mod list;
mod logs;
mod one;
mod placement;
mod wording;

pub use list::ServicesPage;
pub use one::ServicePage;
