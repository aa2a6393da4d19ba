use anyhow::{bail, ensure};
use axum::http::uri::Authority;
use itertools::Itertools;
use std::fmt;
use std::net::ToSocketAddrs;

const DEFAULT_PORT: u16 = 5050;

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

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    pub https: bool,
    /// `host:port`.
    pub authority: String,
}

impl Address {
    /// `None` unless the text is a bare host, with or without a port.
    pub fn new(https: bool, text: &str) -> Option<Self> {
        let authority: Authority = text.parse().ok().filter(|_| !text.contains('@'))?;
        let port = if authority.as_str() == authority.host() { DEFAULT_PORT } else { authority.port_u16()? };
        (!authority.host().is_empty())
            .then(|| Self { https, authority: format!("{}:{port}", authority.host().to_ascii_lowercase()) })
    }

    /// Whether both names lead to one socket.
    pub fn is_alias_of(&self, other: &Self) -> bool {
        let sockets = |address: &Self| address.authority.to_socket_addrs().into_iter().flatten().collect_vec();
        self.authority == other.authority || sockets(self).iter().any(|socket| sockets(other).contains(socket))
    }
}

impl Masters {
    /// Its errors never repeat the text, which may hold a password.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        if let Some(rest) = text.strip_prefix("zk://") {
            let (digest, rest) =
                rest.rsplit_once('@').map_or((None, rest), |(digest, rest)| (Some(digest.to_owned()), rest));
            let Some((servers, path)) = rest.split_once('/').filter(|(servers, _)| !servers.is_empty()) else {
                bail!("a ZooKeeper SOURCE needs servers and a path, as in zk://zk-1:2181,zk-2:2181/mesos");
            };
            return Ok(Self::ZooKeeper(Ensemble {
                servers: servers.to_owned(),
                path: format!("/{}", path.trim_end_matches('/')),
                digest,
            }));
        }
        let https = text.starts_with("https://");
        let addresses = text.split(',').map(str::trim).filter(|part| !part.is_empty()).map(|part| {
            let (https, rest) = match part.split_once("://") {
                None => (https, part.trim_start_matches("master@")),
                Some((scheme @ ("http" | "https"), rest)) => (scheme == "https", rest),
                Some(_) => bail!("SOURCE must start with http://, https:// or zk://, or be HOST:PORT or a file"),
            };
            ensure!(!rest.contains('@'), "SOURCE holds a login, which other users can see in the process list. Put it in a file for --credentials");
            // A URL copied from Mesos's own pages ends in a fragment.
            let host = rest.split_once("/#").map_or(rest, |(host, _)| host).trim_end_matches('/');
            Address::new(https, host).ok_or_else(|| anyhow::anyhow!("SOURCE is no file, and no master's address such as http://HOST:5050 (give no path)"))
        });
        Ok(Self::Listed(addresses.try_collect()?))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}", if self.https { "https" } else { "http" }, self.authority)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_share_the_first_scheme_and_passwords_are_never_shown() {
        assert_eq!(Masters::parse("https://a:1,b/").unwrap().to_string(), "https://a:1, https://b:5050");
        assert_eq!(Masters::parse("zk://me:s3cret@z:2181/mesos").unwrap().to_string(), "zk://z:2181/mesos");
        for bad in ["http://me:s3cret@a:1", "ftp://me:s3cret@a", "a:s3cret"] {
            assert!(!Masters::parse(bad).err().unwrap().to_string().contains("s3cret"));
        }
    }
}
