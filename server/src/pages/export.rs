//! The whole dashboard in one HTML file. All that comes from the cluster is in it as Base64, and so is never markup.

use super::Pages;
use crate::feed::gzip;
use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use model::cluster::Workload;
use model::snapshot::{Snapshot, Status};
use sha2::{Digest, Sha256};
use std::io::Read;

impl Pages {
    pub fn export(&self, snapshot: &Snapshot, workload: &Workload, status: &Status) -> anyhow::Result<String> {
        let packed =
            |name: &str| self.file(name).map(|(bytes, _)| bytes).with_context(|| format!("this build lacks {name}"));
        let plain = |name: &str| {
            let mut bytes = Vec::new();
            flate2::read::GzDecoder::new(&packed(name)?[..]).read_to_end(&mut bytes)?;
            anyhow::Ok(bytes)
        };
        let font = format!("data:font/woff2;base64,{}", BASE64.encode(plain("inter.woff2")?));
        let style = String::from_utf8(plain("main.css")?)?.replace("inter.woff2", &font);
        let script = String::from_utf8([plain("app.js")?, plain("boot.js")?].join(&b'\n'))?;
        let hash = |text: &str| format!("'sha256-{}'", BASE64.encode(Sha256::digest(text)));
        let policy = format!(
            "default-src 'none'; script-src {} 'wasm-unsafe-eval'; worker-src blob:; style-src {}; font-src data:; img-src data:",
            hash(&script),
            hash(&style)
        );
        let mut parts = vec![("cluster", gzip(&snapshot.to_bytes())), ("tasks", gzip(&workload.to_bytes()))];
        for name in ["app_bg.wasm", "decoder.js", "decoder_bg.wasm", "inter-license.txt"] {
            parts.push((name, packed(name)?));
        }
        let part = |(name, bytes)| {
            format!("<script type=\"application/gzip\" id=\"{name}\">{}</script>\n", BASE64.encode(bytes))
        };
        Ok(format!(
            include_str!("export.html"),
            status = status.to_hex(),
            policy = policy,
            icon = BASE64.encode(plain("icon.svg")?),
            style = style,
            parts = parts.into_iter().map(part).collect::<String>(),
            script = script,
        ))
    }
}
