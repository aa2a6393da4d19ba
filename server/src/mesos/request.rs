//! What can be asked of a master.

use ingest::Endpoint;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub endpoint: Endpoint,
    pub(super) form: Form,
    /// For `/master/tasks`.
    pub tasks: TaskQuery,
    /// Masters before 0.25 want `.json` after a path.
    pub(super) with_suffix: bool,
}

/// The form in which a reply is asked for. The master may answer in another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    GzippedJson,
    /// Compressing a long reply takes the master more than half as long as making it.
    PlainJson,
    Protobuf,
}

/// Mesos's parameters for `/master/tasks`, without which it lists only 100.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TaskQuery {
    limit: Option<i32>,
    offset: Option<u32>,
    order: Option<Order>,
    framework_id: Option<String>,
    task_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Asc,
    #[serde(alias = "des")]
    Desc,
}

impl Request {
    pub(super) fn new(endpoint: Endpoint, form: Form) -> Self {
        Self { endpoint, form, tasks: TaskQuery::default(), with_suffix: false }
    }

    pub fn json(endpoint: Endpoint) -> Self {
        Self::new(endpoint, Form::GzippedJson)
    }
}
