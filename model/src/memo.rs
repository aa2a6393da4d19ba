use foldhash::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

/// Remembers results by key. It starts afresh when full, so that what-if edits cannot grow it without end.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<V>>>);

const CAPACITY: usize = 2048;

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V> Memo<K, V> {
    pub fn clear(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = HashMap::default();
    }

    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> Arc<V> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = known().get(key) {
            return value.clone();
        }
        let value = Arc::new(compute());
        let mut known = known();
        if known.len() >= CAPACITY {
            known.clear();
        }
        known.insert(key.clone(), value.clone());
        value
    }
}
