//! How to reach the master, where to listen and whom to let in, as flags and variables.

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use ipnet::IpNet;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

const YEAR: Duration = Duration::from_secs(365 * 86_400);

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading the master")]
pub struct MasterOptions {
    /// A file with one principal and secret, in either of Mesos's formats
    #[arg(long, value_name = "FILE", env = "OFFERSCOPE_CREDENTIALS")]
    pub credentials: Option<PathBuf>,
    /// A file with a DC/OS token. It is read again for each read of the master
    #[arg(long, value_name = "FILE", conflicts_with = "credentials", env = "OFFERSCOPE_TOKEN_FILE")]
    pub token_file: Option<PathBuf>,
    /// Show the master this PEM certificate chain. Masters found by zk:// then use HTTPS
    #[arg(long, value_name = "FILE", requires = "client_key", env = "OFFERSCOPE_CLIENT_CERT")]
    pub client_cert: Option<PathBuf>,
    /// The PEM key of --client-cert, without a passphrase
    #[arg(long, value_name = "FILE", requires = "client_cert", env = "OFFERSCOPE_CLIENT_KEY")]
    pub client_key: Option<PathBuf>,
    /// Trust the PEM certificates in this file for HTTPS to the master and Marathon. Masters found by zk:// then use HTTPS
    #[arg(long, value_name = "FILE", env = "OFFERSCOPE_CA_FILE")]
    pub ca_file: Option<PathBuf>,
    /// The deadline for each request
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration, env = "OFFERSCOPE_TIMEOUT")]
    pub timeout: Duration,
    /// The largest reply to accept, in MiB after decompression
    #[arg(long, value_name = "MIB", default_value_t = ingest::MAX_REPLY_BYTES >> 20,
          value_parser = clap::value_parser!(u64).range(1..=65_536), env = "OFFERSCOPE_MAX_REPLY")]
    pub max_reply: u64,
    /// Do not show the last message of a task that ended badly
    #[arg(long, value_parser = BoolishValueParser::new(), env = "OFFERSCOPE_HIDE_TASK_MESSAGES")]
    pub hide_task_messages: bool,
    /// What agents speak, if not what the master does. With http, a login goes to them unencrypted
    #[arg(long, value_name = "SCHEME", ignore_case = true, env = "OFFERSCOPE_AGENT_SCHEME")]
    pub agent_scheme: Option<Scheme>,
    /// Also read these Marathons, for what they want to run and why an app is stuck. Standbys may be among them
    #[arg(
        long,
        value_name = "URL[,URL…]",
        env = "OFFERSCOPE_MARATHON",
        hide_env_values = true,
        help_heading = "Reading Marathon"
    )]
    pub marathon: Vec<String>,
    /// A file with one login for Marathon, as USER:PASSWORD or in the formats of --credentials
    #[arg(long, value_name = "FILE", env = "OFFERSCOPE_MARATHON_CREDENTIALS", help_heading = "Reading Marathon")]
    pub marathon_credentials: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scheme {
    Http,
    Https,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading the agents")]
pub struct AgentOptions {
    /// The networks in which agents may be asked for logs and usage, as in 10.0.0.0/8. By default, no agent is contacted
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network, env = "OFFERSCOPE_AGENT_NETWORKS")]
    pub agent_networks: Vec<IpNet>,
}

#[derive(Args)]
#[command(next_help_heading = "Recording a history")]
pub struct HistoryOptions {
    /// Read the master even when nobody is looking, and keep every read in this folder
    #[arg(long, value_name = "DIR", env = "OFFERSCOPE_HISTORY")]
    pub history: Option<PathBuf>,
    /// How long to keep the history
    #[arg(long, value_name = "DURATION", default_value = "30d", value_parser = long_duration, env = "OFFERSCOPE_HISTORY_KEEP")]
    pub history_keep: Duration,
    /// How large the history may grow, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..), env = "OFFERSCOPE_HISTORY_MAX")]
    pub history_max: u32,
    /// Let a lower --history-keep or --history-max delete what the history holds beyond it
    #[arg(long, requires = "history", value_parser = BoolishValueParser::new(), env = "OFFERSCOPE_HISTORY_TRIM")]
    pub history_trim: bool,
    /// Under --auth mesos, the principals who may see the history. It shows all that the service account sees
    #[arg(long, value_name = "PRINCIPAL", value_delimiter = ',', env = "OFFERSCOPE_HISTORY_READERS")]
    pub history_readers: Vec<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Listening")]
pub struct Listening {
    /// The address to listen on. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = socket_address, env = "OFFERSCOPE_LISTEN")]
    pub listen: SocketAddr,
    /// Serve under this path, behind a proxy that passes it on
    #[arg(long, value_name = "PATH", default_value = "/", value_parser = base_path, env = "OFFERSCOPE_BASE_PATH")]
    pub base_path: String,
    /// Serve HTTPS with this PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "tls_key", env = "OFFERSCOPE_TLS_CERT")]
    pub tls_cert: Option<PathBuf>,
    /// The PEM key of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert", env = "OFFERSCOPE_TLS_KEY")]
    pub tls_key: Option<PathBuf>,
    /// A name by which browsers reach this server. Once one is given, other names are refused
    #[arg(long, value_name = "NAME", value_delimiter = ',', env = "OFFERSCOPE_ALLOW_HOST")]
    pub allow_host: Vec<String>,
    /// Listen beyond loopback without logins, and so show the cluster to anyone who can connect
    #[arg(long, value_parser = BoolishValueParser::new(), env = "OFFERSCOPE_ALLOW_OPEN_ACCESS")]
    pub allow_open_access: bool,
    /// Open the dashboard in a browser
    #[arg(long, value_parser = BoolishValueParser::new(), env = "OFFERSCOPE_OPEN")]
    pub open: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Authentication")]
pub struct Access {
    /// How people sign in
    #[arg(long, value_enum, value_name = "MODE", default_value = "none", env = "OFFERSCOPE_AUTH")]
    pub auth: AuthMode,
    /// The bcrypt file for --auth htpasswd, as htpasswd -B writes it
    #[arg(long, value_name = "FILE", required_if_eq("auth", "htpasswd"), env = "OFFERSCOPE_HTPASSWD")]
    pub htpasswd: Option<PathBuf>,
    /// The header that names the user under --auth header
    #[arg(long, value_name = "NAME", default_value = "X-Forwarded-User", env = "OFFERSCOPE_USER_HEADER")]
    pub user_header: String,
    /// An address or network whose user header and X-Forwarded-For are trusted. By default, none is
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network, env = "OFFERSCOPE_TRUSTED_PROXY")]
    pub trusted_proxy: Vec<IpNet>,
    /// How long a login lasts
    #[arg(long, value_name = "DURATION", default_value = "12h", value_parser = duration, env = "OFFERSCOPE_SESSION_LIFETIME")]
    pub session_lifetime: Duration,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum AuthMode {
    /// No login, on loopback only. If the master asks for a login, this acts like `mesos`
    #[default]
    None,
    /// With a Mesos principal and secret, under the master's ACLs
    Mesos,
    /// With a name and password from --htpasswd
    Htpasswd,
    /// Through a single-sign-on proxy listed in --trusted-proxy
    Header,
}

pub fn duration(text: &str) -> Result<Duration, String> {
    duration_up_to(YEAR, text).ok_or_else(|| "give a time above zero, such as 500ms, 30s or 12h".to_owned())
}

fn long_duration(text: &str) -> Result<Duration, String> {
    // A bare 30 would be seconds, and would delete what was meant to be kept for days.
    let has_unit = text.contains(|letter: char| letter.is_alphabetic());
    duration_up_to(100 * YEAR, text)
        .filter(|_| has_unit)
        .ok_or_else(|| "give a time with its unit, such as 12h or 30d".to_owned())
}

fn duration_up_to(longest: Duration, text: &str) -> Option<Duration> {
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    parsed.ok().filter(|time| !time.is_zero() && *time <= longest)
}

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "give an address and a port, such as 127.0.0.1:8080".to_owned())
}

fn network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "give an IP address or a network, such as 10.0.0.0/8".to_owned())
}

/// Without a slash at its end, so that the root is empty.
fn base_path(text: &str) -> Result<String, String> {
    let parts = text.split('/').filter(|part| !part.is_empty());
    let is_plain =
        |part: &str| !part.starts_with('.') && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~".contains(c));
    if parts.clone().all(is_plain) {
        Ok(parts.map(|part| format!("/{part}")).collect())
    } else {
        Err("give a path of letters, digits and -_.~, such as /offerscope".to_owned())
    }
}
