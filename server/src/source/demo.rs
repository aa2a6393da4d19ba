use ingest::{Body, Endpoint, Replies};
use std::sync::Arc;

macro_rules! recording {
    ($folder:literal) => {
        recording!($folder:
            GetState "master/api/v1/GET_STATE",
            GetMaster "master/api/v1/GET_MASTER",
            GetOperations "master/api/v1/GET_OPERATIONS",
            Roles "master/roles",
            Flags "master/flags",
            MaintenanceStatus "master/maintenance/status",
            MaintenanceSchedule "master/maintenance/schedule",
            ConstraintsDebug "allocator/offer_constraints_debug",
            Metrics "metrics/snapshot"
        )
    };
    ($folder:literal: $($endpoint:ident $file:literal),*) => {
        [$((Endpoint::$endpoint, include_str!(concat!("../../../public/demo/", $folder, "/", $file, ".json")))),*]
    };
}

/// The minutes before the showcase was recorded.
pub const DEMO_HISTORY: &[u8] = include_bytes!("../../../public/demo/history.sqlite");

/// Some minutes of a cluster that runs its services with Marathon.
pub const ORDINARY_HISTORY: &[u8] = include_bytes!("../../../public/demo/ordinary.sqlite");

/// The showcase, and the same cluster after a failover.
pub fn demo() -> [Replies; 2] {
    [recording!("showcase"), recording!("failover")].map(|files| Replies {
        bodies: files.into_iter().map(|(endpoint, text)| (endpoint, Body::Json(Arc::new(text.to_owned())))).collect(),
        ..Replies::default()
    })
}
