//! The master's flags that are not as Mesos sets them.

use crate::schema::flags::{FlagValue, is_secret_flag};
use crate::secrets::without_secrets;
use crate::wire::json::Pairs;
use itertools::Itertools;
use model::cluster::{ChangedFlag, ChangedFlags};
use model::words::REDACTED;

/// Those of Mesos 1.11, and then those of earlier versions. The master lists a flag without one only if it is set.
const DEFAULTS: [(&str, &[&str]); 50] = [
    ("agent_ping_timeout", &["15secs"]),
    ("agent_reregister_timeout", &["10mins"]),
    ("allocation_interval", &["1secs"]),
    ("allocator", &["hierarchical", "HierarchicalDRF"]),
    ("allocator_agent_recovery_factor", &["0.8"]),
    ("allocator_recovery_timeout", &["10mins"]),
    ("authenticate", OFF),
    ("authenticate_agents", OFF),
    ("authenticate_frameworks", OFF),
    ("authenticate_http", OFF),
    ("authenticate_http_frameworks", OFF),
    ("authenticate_http_readonly", OFF),
    ("authenticate_http_readwrite", OFF),
    ("authentication_v0_timeout", &["15secs"]),
    ("authenticators", &["crammd5"]),
    ("authorizers", &["local"]),
    ("filter_gpu_resources", ON),
    ("framework_sorter", &["drf"]),
    ("help", OFF),
    ("hostname_lookup", ON),
    ("http_authenticators", &["basic"]),
    ("initialize_driver_logging", ON),
    ("log_auto_initialize", ON),
    ("logbufsecs", &["0"]),
    ("logging_level", &["INFO"]),
    ("max_agent_ping_timeouts", &["5"]),
    ("max_completed_frameworks", &["50"]),
    ("max_completed_tasks_per_framework", &["1000"]),
    ("max_operator_event_stream_subscribers", &["1000"]),
    ("max_unreachable_tasks_per_framework", &["1000"]),
    ("memory_profiling", OFF),
    ("min_allocatable_resources", &["cpus:0.01|mem:32"]),
    ("offer_constraints_re2_max_mem", &["4KB"]),
    ("offer_constraints_re2_max_program_size", &["100"]),
    ("port", &["5050"]),
    ("publish_per_framework_metrics", ON),
    ("quiet", OFF),
    ("recovery_agent_removal_limit", &["100%"]),
    ("registry", &["replicated_log"]),
    ("registry_fetch_timeout", &["1mins"]),
    ("registry_gc_interval", &["15mins"]),
    ("registry_max_agent_age", &["2weeks"]),
    ("registry_max_agent_count", &["102400"]),
    ("registry_store_timeout", &["20secs"]),
    ("registry_strict", OFF),
    ("require_agent_domain", OFF),
    ("role_sorter", &["drf"]),
    ("root_submissions", ON),
    ("version", OFF),
    ("zk_session_timeout", &["10secs"]),
];
const ON: &[&str] = &["true"];
const OFF: &[&str] = &["false"];
/// Its default depends on where Mesos was installed.
const USUAL_WEBUI: &str = "share/mesos/webui";

pub fn changed_flags(Pairs(flags): &Pairs<FlagValue>) -> ChangedFlags {
    let changed = flags.iter().filter_map(|(name, value)| {
        let current_name = name.replace("slave", "agent").replace("user_sorter", "role_sorter");
        let defaults =
            DEFAULTS.iter().find(|(known, _)| *known == current_name).map_or(&[][..], |(_, defaults)| defaults);
        let is_usual = defaults.contains(&&**value) || (current_name == "webui_dir" && value.ends_with(USUAL_WEBUI));
        (!is_usual).then(|| ChangedFlag {
            name: name.to_string(),
            value: if is_secret_flag(name) { REDACTED.to_owned() } else { without_secrets(value).to_string() },
            default: defaults.first().map(|&default| default.to_owned()),
        })
    });
    ChangedFlags { changed: changed.sorted_by(|a, b| a.name.cmp(&b.name)).collect(), listed: flags.len() }
}
