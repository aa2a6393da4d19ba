//! The whole dashboard in one HTML file. All that comes from the cluster is in it as Base64, and so is never markup.

use super::Pages;
use crate::feed::gzip;
use anyhow::Context;
use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use model::cluster::Workload;
use model::history::Timeline;
use model::snapshot::Snapshot;
use model::status::Status;
use model::wire::to_bytes;
use sha2::{Digest, Sha256};
use std::io::Read;

#[derive(Template)]
#[template(path = "export.html")]
struct ExportPage {
    status: String,
    /// The hashes by which the CSP allows the two.
    script_hash: String,
    style_hash: String,
    icon: String,
    style: String,
    /// Each name with its gzipped bytes, in Base64.
    parts: Vec<(&'static str, String)>,
    script: String,
}

impl Pages {
    pub fn export(
        &self,
        snapshot: &Snapshot,
        workload: &Workload,
        timeline: Option<&Timeline>,
        status: &Status,
    ) -> anyhow::Result<String> {
        let packed =
            |name: &str| self.file(name).map(|(bytes, _)| bytes).with_context(|| format!("this build lacks {name}"));
        let plain = |name: &str| {
            let mut bytes = Vec::new();
            flate2::read::GzDecoder::new(&packed(name)?[..]).read_to_end(&mut bytes)?;
            anyhow::Ok(bytes)
        };
        let font = format!("data:font/woff2;base64,{}", BASE64.encode(plain("inter.woff2")?));
        let style = String::from_utf8(plain("main.css")?)?.replace("inter.woff2", &font);
        let script = String::from_utf8(plain("app.js")?)?;
        let hash = |text: &str| BASE64.encode(Sha256::digest(text));
        let mut parts = vec![("cluster", gzip(&snapshot.to_bytes())), ("tasks", gzip(&workload.to_bytes()))];
        parts.extend(timeline.map(|timeline| ("timeline", gzip(&to_bytes(timeline)))));
        for name in ["app_bg.wasm", "rest.wasm", "worker.js", "worker_bg.wasm", "inter-license.txt"] {
            parts.push((name, packed(name)?));
        }
        let page = ExportPage {
            status: status.to_hex(),
            script_hash: hash(&script),
            style_hash: hash(&style),
            icon: BASE64.encode(plain("icon.svg")?),
            parts: parts.into_iter().map(|(name, bytes)| (name, BASE64.encode(bytes))).collect(),
            style,
            script,
        };
        Ok(page.render()?)
    }
}
