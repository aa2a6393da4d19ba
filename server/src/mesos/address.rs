use axum::http::uri::Authority;
use itertools::Itertools;
use std::fmt;

pub const MESOS_PORT: u16 = 5050;

#[derive(Clone)]
pub enum Masters {
    Listed(Vec<Address>),
    ZooKeeper(Ensemble),
}

#[derive(Clone)]
pub struct Ensemble {
    pub servers: String,
    pub path: String,
    /// `user:password`.
    pub digest: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub https: bool,
    /// `host:port`.
    pub authority: String,
    /// The path under which a proxy serves the master, such as `/mesos`. Empty if there is none.
    pub prefix: String,
}

impl Address {
    /// `None` unless the text is a bare host, with or without a port.
    pub fn new(https: bool, text: &str, default_port: u16) -> Option<Self> {
        let authority: Authority = text.parse().ok().filter(|_| !text.contains('@'))?;
        let port = if authority.as_str() == authority.host() { default_port } else { authority.port_u16()? };
        let host = Some(authority.host().to_ascii_lowercase()).filter(|host| !host.is_empty())?;
        Some(Self { https, authority: format!("{host}:{port}"), prefix: String::new() })
    }

    /// Whether both names lead to one socket.
    pub async fn is_alias_of(&self, other: &Self) -> bool {
        if self.authority == other.authority {
            return true;
        }
        let (ours, theirs) =
            tokio::join!(tokio::net::lookup_host(&self.authority), tokio::net::lookup_host(&other.authority));
        let theirs = theirs.into_iter().flatten().collect_vec();
        ours.into_iter().flatten().any(|socket| theirs.contains(&socket))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}{}", if self.https { "https" } else { "http" }, self.authority, self.prefix)
    }
}

impl fmt::Display for Masters {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Listed(addresses) => write!(out, "{}", addresses.iter().format(", ")),
            Self::ZooKeeper(ensemble) => write!(out, "zk://{}{}", ensemble.servers, ensemble.path),
        }
    }
}
