use std::time::Duration;

/// The master works for us during one part in this many, and so does a Marathon.
pub const SHARE: u32 = 20;

/// How long to leave either alone after it has worked for this long.
pub fn rest_after(work: Duration) -> Duration {
    work * (SHARE - 1)
}
