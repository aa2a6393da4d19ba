//! The one definition of the command line, from which help, completions and the man page are made.

use crate::options::{Access, AgentOptions, HistoryOptions, Listening, MasterOptions, duration};
use clap::builder::BoolishValueParser;
use clap::{Args, Parser, Subcommand};
use model::moment::TypedTime;
use queries::commands::lists::{Agents, Frameworks, Reservations, Roles};
use queries::commands::summary::Summary;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  offerscope demo
  offerscope serve http://master-1:5050,master-2:5050
  offerscope explain master-1:5050 --framework jenkins
  offerscope check state.json --json

Exit status: 0 done, 1 check found a problem or fit found no agent, 2 error.";

/// A read-only dashboard for Apache Mesos that explains why agents are withheld from frameworks
#[derive(Parser)]
#[command(name = "offerscope", version, propagate_version = true, after_help = EXAMPLES, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the dashboard
    #[command(
        after_help = "Examples:\n  offerscope serve master-1:5050\n  offerscope serve --clusters clusters.toml\n  offerscope serve zk://zk-1:2181/mesos --auth mesos --listen 0.0.0.0:8443 --tls-cert cert.pem --tls-key key.pem"
    )]
    Serve(Box<Serve>),
    /// Serve the dashboard on a built-in recording, with a guided tour
    #[command(after_help = "Example:\n  offerscope demo --open")]
    Demo(Demo),
    /// Count agents, frameworks, tasks and resources
    #[command(after_help = "Example:\n  curl -sL master-1:5050/master/state | offerscope summary - --json")]
    Summary(Report<Summary>),
    /// List the agents, with what each has and what is idle
    #[command(after_help = "Example:\n  offerscope agents master-1:5050 --json")]
    Agents(Report<Agents>),
    /// List the frameworks, with what each holds
    #[command(after_help = "Example:\n  offerscope frameworks master-1:5050")]
    Frameworks(Report<Frameworks>),
    /// List the roles, with their use, quota and share
    #[command(after_help = "Example:\n  offerscope roles master-1:5050")]
    Roles(Report<Roles>),
    /// List the reservations, used and idle
    #[command(after_help = "Example:\n  offerscope reservations master-1:5050")]
    Reservations(Report<Reservations>),
    /// List services and jobs, with their instances and restarts
    #[command(after_help = "Example:\n  offerscope services master-1:5050 --label team=shop")]
    Services(Report<queries::commands::services::Services>),
    /// List tasks, live or ended, with why they ended
    #[command(after_help = "Example:\n  offerscope tasks master-1:5050 --name billing --state failed")]
    Tasks(Report<queries::commands::tasks::Tasks>),
    /// Print a file of a task's sandbox, from its agent
    #[command(
        after_help = "Example:\n  offerscope logs master-1:5050 billing.1f --file stderr --agent-networks 10.0.0.0/8"
    )]
    Logs(Logs),
    /// Say which agents each framework can be offered, why not the rest, and whether it gets offers
    #[command(
        after_help = "Examples:\n  offerscope explain master-1:5050 --framework marathon --role web/prod\n  offerscope explain master-1:5050 --agent web-5.example.com\n  offerscope explain master-1:5050 --marathon marathon-1:8080 --service /prod/shop/api"
    )]
    Explain(Explain),
    /// Say where Mesos has room for a task of some size, and how many copies quota allows
    #[command(after_help = "Example:\n  offerscope fit master-1:5050 --role analytics --resources 'cpus:8;mem:32768'")]
    Fit(Report<queries::commands::fit::Fit>),
    /// Say what a change of quota, or hosts lost, added or drained, would do to every service and framework
    #[command(
        after_help = "Examples:\n  offerscope plan master-1:5050 --role batch --guarantee 'cpus:220;mem:900GiB' --limit ''\n  offerscope plan master-1:5050 --lose zone:east-a --add 4 --like web-1\n  offerscope plan master-1:5050 --marathon marathon-1:8080 --roll rack:r1 --runbook roll.sh\n  offerscope plan master-1:5050 --marathon marathon-1:8080 --shrink --survive rack\n  offerscope plan master-1:5050 --lose-any zone"
    )]
    Plan(Box<Plan>),
    /// List what is wrong, and exit with 1 on a warning or worse
    #[command(
        after_help = "Examples:\n  offerscope check master-1:5050 --fail-on error --ignore odd_attribute\n  offerscope check master-1:5050 --watch 60s"
    )]
    Check(Check),
    /// Save the master's replies, without secrets, as one .tar.gz
    #[command(after_help = "Example:\n  offerscope snapshot master-1:5050 -o cluster.tar.gz --anonymize")]
    Snapshot(Save),
    /// Write the whole dashboard as one HTML file that needs no server
    #[command(after_help = "Example:\n  offerscope export master-1:5050 -o cluster.html")]
    Export(Export),
    /// Say what changed between two sources
    #[command(after_help = "Example:\n  offerscope diff yesterday.tar.gz master-1:5050")]
    Diff(Diff),
    /// List the events in a history that serve --history has recorded, or back it up
    #[command(
        after_help = "Examples:\n  offerscope history /var/lib/offerscope --since 2h\n  offerscope history /var/lib/offerscope --backup /backups/monday"
    )]
    History(History),
    /// Sum a history's CPU-hours and GiB-hours by service, framework, role or label, and say who holds too much
    #[command(
        after_help = "Examples:\n  offerscope usage /var/lib/offerscope --by label:team --since 7d\n  offerscope usage /var/lib/offerscope --by service --since 30d --csv"
    )]
    Usage(Usage),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  offerscope completions bash > ~/.local/share/bash-completion/completions/offerscope"
    )]
    Completions {
        shell: clap_complete::Shell,
        #[command(flatten)]
        unused: UnusedCredentials,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  offerscope man | man -l -")]
    Man {
        /// Write a page for each command to this folder instead
        #[arg(long)]
        folder: Option<PathBuf>,
        #[command(flatten)]
        unused: UnusedCredentials,
    },
}

/// Every command takes the flag, so that a wrapper can always pass it.
#[derive(Args)]
pub struct UnusedCredentials {
    #[arg(long, hide = true)]
    credentials: Option<PathBuf>,
}

#[derive(Args)]
pub struct Input {
    /// http(s)://HOST:PORT[/PATH] or a list of them, HOST:PORT, zk://…, a file:// that holds one of those, a saved
    /// snapshot, a folder or archive of replies, one saved reply, a history's folder, or - for standard input
    #[arg(env = "MESOS_MASTER", hide_env_values = true)]
    pub source: Option<String>,
    /// With a history as SOURCE, take the last read at or before this time: RFC 3339, 03:12 in UTC, or a duration ago such as 15m
    #[arg(long, value_name = "TIME", env = "OFFERSCOPE_AT")]
    pub at: Option<TypedTime>,
    #[command(flatten)]
    pub master: MasterOptions,
}

#[derive(Args)]
pub struct Serve {
    /// Serve the clusters in this TOML file, in place of SOURCE. Each is a table such as [clusters.prod], whose keys are source and the names of these flags
    #[arg(long, value_name = "FILE", env = "OFFERSCOPE_CLUSTERS")]
    pub clusters: Option<PathBuf>,
    #[command(flatten)]
    pub cluster: ServedCluster,
    #[command(flatten)]
    pub listening: Listening,
    #[command(flatten)]
    pub access: Access,
}

/// What each cluster of a server has for itself.
#[derive(Args)]
pub struct ServedCluster {
    /// The shortest time between two reads of the master for one user
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration, env = "OFFERSCOPE_INTERVAL")]
    pub interval: Duration,
    /// The size of the cache of all users' snapshots, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..), env = "OFFERSCOPE_MAX_KEPT")]
    pub max_kept: u32,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub recording: HistoryOptions,
    #[command(flatten)]
    pub agents: AgentOptions,
}

#[derive(Args)]
pub struct Demo {
    #[command(flatten)]
    pub listening: Listening,
    #[command(flatten)]
    pub unused: UnusedCredentials,
}

#[derive(Args)]
pub struct Report<Q: Args> {
    #[command(flatten)]
    pub query: Q,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
#[group(skip)]
pub struct Explain {
    /// Watch a live master for this long, as in 60s, to see who really gets offers
    #[arg(long, value_name = "DURATION", value_parser = duration, conflicts_with_all = ["what_if", "service"])]
    pub watch: Option<Duration>,
    #[command(flatten)]
    pub report: Report<queries::commands::explain::Explain>,
}

#[derive(Args)]
#[group(skip)]
pub struct Plan {
    /// Also write the batches to this file, as a shell script that drains them and waits for each
    #[arg(long, value_name = "FILE", requires = "draining")]
    pub runbook: Option<PathBuf>,
    #[command(flatten)]
    pub report: Report<queries::commands::plan::Plan>,
}

#[derive(Args)]
#[command(allow_missing_positional = true)]
pub struct Logs {
    #[command(flatten)]
    pub input: Input,
    /// A task's id, or a name that only one task has
    #[arg(help_heading = None::<&str>, required_unless_present = "service")]
    pub task: Option<String>,
    /// Instead of one task, every running instance of this service, each line after its task's id
    #[arg(long, value_name = "NAME", help_heading = None::<&str>)]
    pub service: Option<String>,
    /// The task's framework, if several have that id or service
    #[arg(long, value_name = "NAME|ID", help_heading = None::<&str>)]
    pub framework: Option<String>,
    /// The file, by its path within the sandbox
    #[arg(long, default_value = "stdout", help_heading = None::<&str>)]
    pub file: String,
    /// Go on printing as the file grows
    #[arg(short, long, help_heading = None::<&str>)]
    pub follow: bool,
    #[command(flatten)]
    pub agents: AgentOptions,
}

#[derive(Args)]
#[group(skip)]
pub struct Check {
    /// The lowest severity that gives exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = ["error", "warning", "info", "never"])]
    pub fail_on: String,

    /// Watch a live master for this long, as in 60s, to see who really gets offers
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub watch: Option<Duration>,
    #[command(flatten)]
    pub report: Report<queries::commands::check::Check>,
}

#[derive(Args)]
pub struct Save {
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace every name, and keep only the fields that offerscope knows. Amounts and verdicts stay
    #[arg(long)]
    pub anonymize: bool,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
#[group(skip)]
pub struct Export {
    /// The key of the label that names a task's team. No other label of a task is exported
    #[arg(long, value_name = "KEY", default_value = model::services::USUAL_TEAM_KEY)]
    pub team_label: String,
    #[command(flatten)]
    pub save: Save,
}

#[derive(Args)]
pub struct Diff {
    /// The earlier SOURCE
    pub before: String,
    /// The later SOURCE
    #[arg(env = "MESOS_MASTER", hide_env_values = true)]
    pub after: String,
    /// The time for a SOURCE that is a history. Give it twice if both are histories
    #[arg(long, value_name = "TIME")]
    pub at: Vec<TypedTime>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub master: MasterOptions,
}

#[derive(Args)]
#[group(skip)]
pub struct History {
    /// The folder that was given to serve --history
    #[arg(value_name = "DIR", env = "OFFERSCOPE_HISTORY")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub query: queries::commands::history::History,
    /// Instead, copy the history to this folder. A server can go on recording meanwhile
    #[arg(long, value_name = "NEW_DIR", conflicts_with_all = ["since", "until", "json"])]
    pub backup: Option<PathBuf>,
    /// Do not show what tasks said as they ended
    #[arg(long, value_parser = BoolishValueParser::new(), env = "OFFERSCOPE_HIDE_TASK_MESSAGES")]
    pub hide_task_messages: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub unused: UnusedCredentials,
}

#[derive(Args)]
#[group(skip)]
pub struct Usage {
    /// The folder that was given to serve --history
    #[arg(value_name = "DIR", env = "OFFERSCOPE_HISTORY")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub query: queries::commands::usage::Usage,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    #[command(flatten)]
    pub unused: UnusedCredentials,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_server_flag_has_a_variable() {
        let cli = super::Cli::command();
        for flag in cli.find_subcommand("serve").unwrap().get_arguments().filter(|flag| !flag.is_positional()) {
            let expected = format!("OFFERSCOPE_{}", flag.get_id().as_str().to_uppercase());
            assert_eq!(flag.get_env(), Some(expected.as_ref()));
        }
    }
}
