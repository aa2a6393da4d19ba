//! What a tab asks of its server and of its worker. These addresses and bytes are private to one build.

pub mod address;
pub mod clusters;
pub mod patch;
pub mod server;
pub mod worker;

/// Gives each query its name and the type of its answer.
macro_rules! queries {
    ($($query:ty: $name:literal => $answer:ty,)*) => {$(
        impl $crate::Query for $query {
            const NAME: &str = $name;
            type Answer = $answer;
        }
    )*};
}

use queries;
