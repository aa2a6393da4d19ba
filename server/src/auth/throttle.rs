//! Slows the guessing of passwords. Only failures count.

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

pub const BLOCKED_FOR: Duration = Duration::from_secs(60);
const MAX_KEYS: u64 = 100_000;

pub struct Throttle {
    /// For a name from one address, a name from anywhere, and an address under any name.
    limiters: [DefaultKeyedRateLimiter<u64>; 3],
    blocked: Cache<u64, ()>,
    hasher: RandomState,
}

impl Throttle {
    pub fn new() -> Self {
        // The failure that finds the allowance used up is the one that blocks: the 5th, 20th and 30th.
        let allowing = |failures: u32| {
            let each_minute = Quota::per_minute(NonZeroU32::MIN);
            RateLimiter::keyed(each_minute.allow_burst(NonZeroU32::new(failures).unwrap_or(NonZeroU32::MIN)))
        };
        let blocked = Cache::builder()
            .max_capacity(MAX_KEYS)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_live(BLOCKED_FOR)
            .build();
        Self { limiters: [4, 19, 29].map(allowing), blocked, hasher: RandomState::new() }
    }

    fn keys(&self, client: IpAddr, name: &str) -> [u64; 3] {
        [(Some(client), Some(name)), (None, Some(name)), (Some(client), None)].map(|key| self.hasher.hash_one(key))
    }

    pub fn is_blocked(&self, client: IpAddr, name: &str) -> bool {
        self.keys(client, name).iter().any(|key| self.blocked.contains_key(key))
    }

    pub fn note_failure(&self, client: IpAddr, name: &str) {
        for (limiter, key) in self.limiters.iter().zip(self.keys(client, name)) {
            if limiter.check_key(&key).is_err() {
                self.blocked.insert(key, ());
            }
            if limiter.len() as u64 > MAX_KEYS {
                limiter.retain_recent();
            }
        }
    }
}
