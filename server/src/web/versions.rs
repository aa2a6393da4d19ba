//! Sends a tab only what has changed since the bytes that it has.

use super::api::BYTES;
use super::headers::text;
use super::reply::gzipped;
use crate::auth::Identity;
use crate::feed::{Download, gzip};
use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use moka::sync::Cache;
use queries::tab::patch::{HAS, IS_PATCH, Outline};
use std::sync::Arc;
use std::time::Duration;

const MOST_BYTES: u64 = 32 << 20;
const KEPT_FOR: Duration = Duration::from_secs(300);
/// A tab that comes later asks from another version.
const PATCH_KEPT_FOR: Duration = Duration::from_secs(10);

/// Whose it is, what it is of, and its tag. Nobody gets a patch from another's bytes.
type Version = (Option<[u8; 32]>, &'static str, String);

pub struct Versions {
    outlines: Cache<Version, Arc<Outline>>,
    patches: Cache<(Version, String), Bytes>,
}

impl Default for Versions {
    fn default() -> Self {
        let weight = |bytes: usize| u32::try_from(bytes + 256).unwrap_or(u32::MAX);
        Self {
            outlines: Cache::builder()
                .max_capacity(MOST_BYTES)
                .eviction_policy(moka::policy::EvictionPolicy::lru())
                .weigher(move |_, one: &Arc<Outline>| weight(one.bytes()))
                .time_to_idle(KEPT_FOR)
                .build(),
            patches: Cache::builder()
                .max_capacity(MOST_BYTES)
                .weigher(move |_, one: &Bytes| weight(one.len()))
                .time_to_live(PATCH_KEPT_FOR)
                .build(),
        }
    }
}

impl Versions {
    /// It blocks.
    pub fn send(
        &self,
        identity: &Identity,
        request: &HeaderMap,
        (what, tag): (&'static str, &str),
        new: &Download,
    ) -> Response {
        let version = |tag: &str| (identity.login.as_ref().map(|login| login.fingerprint()), what, tag.to_owned());
        let (outlines, key, plain) = (self.outlines.clone(), version(tag), new.plain.clone());
        rayon::spawn(move || _ = outlines.get_with(key, || Arc::new(Outline::of(&plain))));
        let patch = text(request, HAS).map(version).and_then(|old| {
            let outline = self.outlines.get(&old)?;
            self.patches
                .optionally_get_with((old, tag.to_owned()), || outline.patch_to(&new.plain).map(|patch| gzip(&patch)))
        });
        match patch {
            Some(patch) => ([(IS_PATCH, "1")], gzipped(request, BYTES, patch)).into_response(),
            None => gzipped(request, BYTES, new.gzip()),
        }
    }
}
