//! The bytes in which values travel between the server and its tabs. They are private to one build.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    // Our types have no part that postcard cannot write.
    postcard::to_allocvec(value).unwrap_or_default()
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// For a header or an address.
pub fn to_hex(value: &impl Serialize) -> String {
    hex::encode(to_bytes(value))
}

pub fn from_hex<T: DeserializeOwned>(text: &str) -> Option<T> {
    from_bytes(&hex::decode(text).ok()?)
}
