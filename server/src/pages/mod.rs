//! The built front end, and the few pages that the server writes itself.

mod export;
mod place;

pub use place::Place;

use crate::feed::gzip;
use anyhow::{Context, ensure};
use askama::Template;
use axum::body::Bytes;
use queries::routing::Page;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

include!("files.rs");

/// Gzipped and perhaps in Brotli, in the order of [`FILES`]. Empty in a debug build that was given none.
const EMBEDDED: &[(&[u8], Option<&[u8]>)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub struct Pages {
    gzipped: Vec<Bytes>,
    /// Changes with any file. It is part of their addresses, and tells an open tab to reload.
    pub build: String,
}

pub struct LoginForm<'a> {
    pub by_mesos: bool,
    /// The visitor asked for another page.
    pub was_sent: bool,
    pub next: &'a str,
    pub error: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "shell.html")]
struct ShellPage<'a> {
    place: &'a Place,
    assets: String,
    build: &'a str,
    needs_rest: bool,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage<'a> {
    place: &'a Place,
    assets: String,
    form: &'a LoginForm<'a>,
}

impl Pages {
    pub fn load() -> anyhow::Result<Self> {
        let gzipped = if EMBEDDED.is_empty() {
            from_checkout()?
        } else {
            EMBEDDED.iter().map(|&(gzipped, _)| Bytes::from_static(gzipped)).collect()
        };
        let mut hasher = DefaultHasher::new();
        gzipped.hash(&mut hasher);
        Ok(Self { gzipped, build: format!("{:016x}", hasher.finish()) })
    }

    #[cfg(test)]
    pub fn blank() -> Self {
        Self { gzipped: vec![gzip(b""); FILES.len()], build: "test".to_owned() }
    }

    /// Gzipped, with its media type.
    pub fn file(&self, name: &str) -> Option<(Bytes, &'static str)> {
        FILES
            .iter()
            .zip(&self.gzipped)
            .find(|((known, _), _)| *known == name)
            .map(|((_, media), bytes)| (bytes.clone(), *media))
    }

    pub fn in_brotli(&self, name: &str) -> Option<&'static [u8]> {
        FILES.iter().zip(EMBEDDED).find(|((known, _), _)| *known == name).and_then(|(_, &(_, brotli))| brotli)
    }

    pub fn shell(&self, place: &Place, page: &Page) -> askama::Result<String> {
        ShellPage { place, assets: self.assets(&place.root), build: &self.build, needs_rest: !page.comes_first() }
            .render()
    }

    pub fn login(&self, place: &Place, form: &LoginForm) -> askama::Result<String> {
        LoginPage { place, assets: self.assets(&place.root), form }.render()
    }

    fn assets(&self, base: &str) -> String {
        format!("{base}/assets/{}", self.build)
    }
}

/// A debug build takes the pages from its checkout, and builds them there if they are missing or out of date.
fn from_checkout() -> anyhow::Result<Vec<Bytes>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = root.join("target/pages-debug");
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let inputs = ["app", "ingest/src", "model/src", "queries/src", "style", "public"]
        .into_iter()
        .flat_map(|input| walkdir::WalkDir::new(root.join(input)))
        .flatten();
    if changed(&folder.join("inter-license.txt")) <= inputs.filter_map(|entry| changed(entry.path())).max() {
        let status = Command::new("bash").arg(root.join("scripts/frontend")).arg("debug").arg(&folder).status();
        ensure!(
            status.is_ok_and(|status| status.success()),
            "this debug build has no pages, and could not build them. Run ./dev build"
        );
    }
    let read = |(name, _): &(&str, _)| {
        std::fs::read(folder.join(name))
            .map(|bytes| gzip(&bytes))
            .with_context(|| format!("cannot read the built {name}"))
    };
    FILES.iter().map(read).collect()
}
