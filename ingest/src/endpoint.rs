use std::fmt;

macro_rules! endpoints {
    ($($variant:ident => $name:literal,)*) => {
        /// The reads that offerscope knows. It sends a master nothing else. `Events` is what `SUBSCRIBE` has told since
        /// the tasks were read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Endpoint { $($variant,)* }

        impl Endpoint {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its file in a recording, less `.json`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

endpoints! {
    GetState => "master/api/v1/GET_STATE",
    GetAgents => "master/api/v1/GET_AGENTS",
    GetFrameworks => "master/api/v1/GET_FRAMEWORKS",
    GetTasks => "master/api/v1/GET_TASKS",
    GetExecutors => "master/api/v1/GET_EXECUTORS",
    GetMaster => "master/api/v1/GET_MASTER",
    GetOperations => "master/api/v1/GET_OPERATIONS",
    GetRoles => "master/api/v1/GET_ROLES",
    GetQuota => "master/api/v1/GET_QUOTA",
    GetMaintenanceStatus => "master/api/v1/GET_MAINTENANCE_STATUS",
    GetMaintenanceSchedule => "master/api/v1/GET_MAINTENANCE_SCHEDULE",
    State => "master/state",
    StateSummary => "master/state-summary",
    Slaves => "master/slaves",
    Frameworks => "master/frameworks",
    Tasks => "master/tasks",
    Roles => "master/roles",
    Quota => "master/quota",
    Weights => "master/weights",
    Flags => "master/flags",
    MaintenanceStatus => "master/maintenance/status",
    MaintenanceSchedule => "master/maintenance/schedule",
    Redirect => "master/redirect",
    ConstraintsDebug => "allocator/offer_constraints_debug",
    Metrics => "metrics/snapshot",
    Version => "version",
    Events => "events",
}

impl Endpoint {
    /// The `type` of a v1 call. The others are plain `GET`s of their name.
    pub fn call(self) -> Option<&'static str> {
        self.name().strip_prefix("master/api/v1/")
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|endpoint| endpoint.name() == name)
    }

    pub fn for_call(call: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|endpoint| endpoint.call() == Some(call))
    }

    /// As in Mesos, the paths under `master/` also answer without that prefix.
    pub fn for_path(path: &str) -> Option<Self> {
        let answers = |name: &str| name == path || name.strip_prefix("master/") == Some(path);
        Self::ALL
            .iter()
            .copied()
            .find(|&endpoint| endpoint != Self::Events && endpoint.call().is_none() && answers(endpoint.name()))
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.call() {
            Some(call) => out.write_str(call),
            None => write!(out, "/{}", self.name()),
        }
    }
}
