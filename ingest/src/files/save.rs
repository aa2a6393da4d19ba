//! A saved snapshot: the master's replies in a recording's layout, less secrets, and a manifest, as a `.tar.gz`.

use crate::decode::Decoded;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::manifest::{self, Manifest};
use crate::marathon::{Keeping, Route, reduce};
use crate::replies::Replies;
use crate::scrub::{Anonymizer, for_saving};
use crate::secrets::ReservationLabels;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq)]
pub enum Privacy {
    WithoutSecrets,
    Anonymous,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("the reply to {0} {1}")]
    Unreadable(Endpoint, Fault),
    #[error("Marathon's reply to /{} {}", .0.path(), .1)]
    OfMarathon(Route, Fault),
    #[error("{0}")]
    NotAnonymous(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// `replies` must all be JSON, and `decoded` made from them.
pub fn save(replies: &Replies, decoded: &Decoded, privacy: Privacy, out: impl Write) -> Result<(), SaveError> {
    let cluster = &decoded.cluster;
    let anonymous = privacy == Privacy::Anonymous;
    let mut anonymizer =
        anonymous.then(|| Anonymizer::new(cluster, &decoded.workload)).transpose().map_err(SaveError::NotAnonymous)?;
    let mut archive = tar::Builder::new(GzEncoder::new(out, Compression::default()));
    let mut append = |name: &str, bytes: &[u8]| {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(replies.read_at.map_or(0, |time| time.unsigned_abs() / 1000));
        archive.append_data(&mut header, format!("{name}.json"), bytes)
    };
    let (mut manifest, mut labels) = (Manifest::of(replies), ReservationLabels::default());
    for (&endpoint, body) in &replies.bodies {
        let safe = for_saving(endpoint, body, replies.max_bytes, cluster, &mut labels);
        let safe = match &mut anonymizer {
            Some(anonymizer) => safe.and_then(|text| anonymizer.rewrite(endpoint, &text)),
            None => safe,
        };
        match safe {
            Ok(text) => append(endpoint.name(), text.as_bytes())?,
            // The decoder went without it too.
            Err(fault) if decoded.unusable.contains_key(&endpoint) => manifest.note_left_out(endpoint, &fault),
            Err(fault) => return Err(SaveError::Unreadable(endpoint, fault)),
        }
    }
    for (place, marathon) in replies.marathons.iter().enumerate() {
        for (route, body) in marathon.bodies() {
            let safe = match &mut anonymizer {
                Some(anonymizer) => anonymizer.rewrite_marathon(route, body),
                None => reduce(route, body, Keeping::ForSaving),
            };
            append(&route.stored_as(place), safe.map_err(|fault| SaveError::OfMarathon(route, fault))?.as_bytes())?;
        }
    }
    manifest.forget_messages();
    if anonymous {
        manifest.anonymize();
    }
    append(manifest::NAME, &serde_json::to_vec_pretty(&manifest).map_err(io::Error::from)?)?;
    archive.into_inner()?.finish()?.flush()?;
    Ok(())
}
