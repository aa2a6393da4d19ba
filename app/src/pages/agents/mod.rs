mod list;
pub mod maintenance;
mod one;
mod table;

pub use list::AgentsPage;
pub use one::AgentPage;
