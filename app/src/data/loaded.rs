use model::cluster::Workload;
use model::snapshot::Snapshot;
use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(super) type Outcome = Arc<dyn Any + Send + Sync>;
type Remembered = HashMap<String, (String, Outcome)>;

/// One snapshot with all that is valid only for it.
pub struct Loaded {
    pub snapshot: Arc<Snapshot>,
    pub tasks: OnceLock<Arc<Workload>>,
    pub(super) etag: String,
    remembered: Mutex<Remembered>,
}

impl Loaded {
    pub(super) fn new(bytes: &[u8], etag: String) -> Result<Arc<Self>, String> {
        let snapshot = Arc::new(Snapshot::from_bytes(bytes).ok_or("its data is damaged")?);
        Ok(Arc::new(Self { snapshot, tasks: OnceLock::new(), etag, remembered: Mutex::default() }))
    }

    pub(super) fn add_tasks(&self, bytes: &[u8]) -> Result<(), String> {
        let tasks = Workload::from_bytes(bytes).ok_or("its list of tasks is damaged")?;
        self.tasks.get_or_init(|| Arc::new(tasks));
        Ok(())
    }

    /// Keeps one result in each slot, for as long as its inputs stay the same.
    pub fn remember<T: Send + Sync + 'static>(&self, slot: &str, inputs: &str, compute: impl FnOnce() -> T) -> Arc<T> {
        if let Some(known) = self.recall(slot, inputs).and_then(|known| known.downcast().ok()) {
            return known;
        }
        let value = Arc::new(compute());
        self.keep(slot, inputs, value.clone());
        value
    }

    pub(super) fn recall(&self, slot: &str, inputs: &str) -> Option<Outcome> {
        let remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        remembered.get(slot).filter(|known| known.0 == inputs).map(|known| known.1.clone())
    }

    pub(super) fn keep(&self, slot: &str, inputs: &str, value: Outcome) {
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        remembered.insert(slot.to_owned(), (inputs.to_owned(), value));
    }
}
