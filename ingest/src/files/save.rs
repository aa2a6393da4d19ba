//! A saved snapshot: the master's replies in a recording's layout, less secrets, and a manifest, as a `.tar.gz`.

use crate::decode::Decoded;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::replies::{Refusal, Replies};
use crate::scrub::{Anonymizer, for_saving};
use crate::wire::json::{at, parse};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u64,
    /// RFC 3339.
    time: Option<String>,
    source: Option<String>,
    /// Why an endpoint has no file.
    #[serde(default)]
    refusals: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Privacy {
    WithoutSecrets,
    Anonymous,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("the reply to {0} {1}")]
    Unreadable(Endpoint, Fault),
    #[error("{0}")]
    NotAnonymous(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// `replies` must all be JSON, and `decoded` made from them.
pub fn save(replies: &Replies, decoded: &Decoded, privacy: Privacy, out: impl Write) -> Result<(), SaveError> {
    let cluster = &decoded.cluster;
    let anonymous = privacy == Privacy::Anonymous;
    let mut anonymizer = anonymous.then(|| Anonymizer::new(cluster)).transpose().map_err(SaveError::NotAnonymous)?;
    let mut archive = tar::Builder::new(GzEncoder::new(out, Compression::default()));
    let mut append = |name: &str, bytes: &[u8]| {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(replies.read_at.map_or(0, |time| time.unsigned_abs() / 1000));
        archive.append_data(&mut header, format!("{name}.json"), bytes)
    };
    let mut refusals = replies.refusals.clone();
    for (&endpoint, body) in &replies.bodies {
        let safe = for_saving(endpoint, body, replies.max_bytes, cluster);
        let safe = match &mut anonymizer {
            Some(anonymizer) => safe.and_then(|text| anonymizer.rewrite(endpoint, &text)),
            None => safe,
        };
        match safe {
            Ok(text) => append(endpoint.name(), text.as_bytes())?,
            // The decoder went without it too.
            Err(fault) if decoded.unusable.contains_key(&endpoint) => {
                refusals.insert(endpoint, Refusal::Recorded(format!("gave a reply that {fault}")));
            }
            Err(fault) => return Err(SaveError::Unreadable(endpoint, fault)),
        }
    }
    // A refusal may quote an address.
    let reason = |why: Refusal| if anonymous { "could not be read".to_owned() } else { why.to_string() };
    let time = replies.read_at.and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
    let manifest = Manifest {
        format: FORMAT,
        time: time.map(|time| time.to_string()),
        source: replies.source.clone().filter(|_| !anonymous),
        refusals: refusals.into_iter().map(|(endpoint, why)| (endpoint.name().to_owned(), reason(why))).collect(),
    };
    append("manifest", &serde_json::to_vec_pretty(&manifest).map_err(io::Error::from)?)?;
    archive.into_inner()?.finish()?.flush()?;
    Ok(())
}

pub(super) fn read_manifest(text: &str, replies: &mut Replies) -> Result<(), Fault> {
    let format = at::<u64>(text, &["format"])?;
    if format > FORMAT {
        return Err(format!(
            "says that this snapshot has format {format}, and this offerscope reads up to format {FORMAT}. Upgrade \
             offerscope to open it"
        )
        .into());
    }
    let manifest: Manifest = parse(text)?;
    let time = manifest.time.and_then(|time| time.parse::<jiff::Timestamp>().ok());
    replies.read_at = time.map(jiff::Timestamp::as_millisecond);
    replies.source = manifest.source;
    let refused =
        |&endpoint: &Endpoint| Some((endpoint, Refusal::Recorded(manifest.refusals.get(endpoint.name())?.clone())));
    replies.refusals = Endpoint::ALL.iter().filter_map(refused).collect();
    Ok(())
}
