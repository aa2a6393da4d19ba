//! Reads the masters' addresses as people type and paste them. No error repeats the text, which may hold a password.

use super::address::{Address, Ensemble, MESOS_PORT, Masters};
use anyhow::{Context, bail, ensure};
use ingest::Endpoint;
use itertools::Itertools;

/// Where Mesos's packages and DC/OS keep the election.
const USUAL_ZOOKEEPER_PATH: &str = "mesos";

pub fn parse_masters(text: &str) -> anyhow::Result<Masters> {
    let text = text.trim();
    if let Some(rest) = after_scheme(text, "zk://") {
        return ensemble(rest).map(Masters::ZooKeeper);
    }
    let https = after_scheme(text, "https://").is_some();
    let addresses: Vec<Address> = items(text).map(|item| address(item, https)).try_collect()?;
    ensure!(!addresses.is_empty(), "SOURCE names no master. Give one as HOST:PORT");
    Ok(Masters::Listed(addresses))
}

pub fn holds_password(masters: &Masters) -> bool {
    matches!(masters, Masters::ZooKeeper(Ensemble { digest: Some(_), .. }))
}

fn after_scheme<'t>(text: &'t str, scheme: &str) -> Option<&'t str> {
    text.split_at_checked(scheme.len()).filter(|(start, _)| start.eq_ignore_ascii_case(scheme)).map(|(_, rest)| rest)
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty())
}

fn ensemble(text: &str) -> anyhow::Result<Ensemble> {
    let (digest, rest) = text.rsplit_once('@').map_or((None, text), |(digest, rest)| (Some(digest.to_owned()), rest));
    let (servers, path) = rest.split_once('/').unwrap_or((rest, ""));
    // Mesos refuses to keep it at the root.
    let path = Some(path.trim_matches('/')).filter(|path| !path.is_empty()).unwrap_or(USUAL_ZOOKEEPER_PATH);
    let servers = items(servers).join(",");
    ensure!(!servers.is_empty(), "a ZooKeeper SOURCE needs servers, as in zk://zk-1:2181,zk-2:2181/mesos");
    Ok(Ensemble { servers, path: format!("/{path}"), digest })
}

/// `https` is for an item that names no scheme.
fn address(item: &str, https: bool) -> anyhow::Result<Address> {
    let (https, rest) = match (after_scheme(item, "http://"), after_scheme(item, "https://")) {
        (Some(rest), _) => (false, rest),
        (_, Some(rest)) => (true, rest),
        _ if item.contains("://") => {
            bail!("SOURCE must start with http://, https://, zk:// or file://, or be HOST:PORT or a file")
        }
        _ => (https, item.trim_start_matches("master@")),
    };
    // A URL copied from Mesos's own pages ends in a fragment.
    let place = rest.split("/#").next().unwrap_or_default();
    ensure!(
        !place.contains('@'),
        "SOURCE holds a login, which other users can see in the process list. Put it in a file for --credentials"
    );
    let place = place.split(['?', '#']).next().unwrap_or_default();
    let (host, path) = place.split_once('/').unwrap_or((place, ""));
    let segments = path.split('/').filter(|segment| !segment.is_empty()).collect_vec();
    // A URL with a path is one that worked in a browser or in curl, and so has their default port.
    let default_port = match (segments.is_empty(), https) {
        (true, _) => MESOS_PORT,
        (false, true) => 443,
        (false, false) => 80,
    };
    let address = Address::new(https, host, default_port)
        .context("SOURCE is neither a file nor a master's address such as http://HOST:5050")?;
    Ok(Address { prefix: prefix(&segments), ..address })
}

/// The path, less any endpoint of the master at its end.
fn prefix(segments: &[&str]) -> String {
    let is_endpoint = |tail: &[&str]| {
        let tail = tail.join("/");
        let name = tail.strip_suffix(".json").unwrap_or(&tail);
        let others = ["master", "index.html", "api/v1", "health"];
        Endpoint::for_path(name).is_some() || others.contains(&name.strip_prefix("master/").unwrap_or(name))
    };
    let end = (0..segments.len()).find(|&start| is_endpoint(&segments[start..])).unwrap_or(segments.len());
    segments[..end].iter().map(|segment| format!("/{segment}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let cases = [
            ("https://a:1,b/", "https://a:1, https://b:5050"),
            (" a:1, b:2  c:3 ,", "http://a:1, http://b:2, http://c:3"),
            ("master@10.0.0.1:5050", "http://10.0.0.1:5050"),
            ("HTTP://A:1/#/frameworks/x@y", "http://a:1"),
            ("http://a:1/master/state", "http://a:1"),
            ("a:1/state.json?jsonp=x", "http://a:1"),
            ("a:1/master/api/v1", "http://a:1"),
            ("a:1/metrics/snapshot/", "http://a:1"),
            ("[::1]:1/index.html#/agents", "http://[::1]:1"),
            ("https://dcos/mesos/", "https://dcos:443/mesos"),
            ("https://dcos:8443/mesos/master/state-summary", "https://dcos:8443/mesos"),
            ("http://gateway/east/mesos/#/agents", "http://gateway:80/east/mesos"),
            ("zk://z:2181", "zk://z:2181/mesos"),
            ("zk://z:2181/", "zk://z:2181/mesos"),
            ("zk://y:2181, z:2181/prod/", "zk://y:2181,z:2181/prod"),
            ("zk://me:s3cret@z:2181/mesos", "zk://z:2181/mesos"),
        ];
        for (text, read) in cases {
            assert_eq!(parse_masters(text).unwrap().to_string(), read, "{text}");
        }
    }

    #[test]
    fn an_error_never_shows_a_password() {
        for bad in ["http://me:s3cret@a:1", "http://me:s3cret?@a:1", "ftp://me:s3cret@a", "a:s3cret", "zk://me:s3cret@"]
        {
            assert!(!parse_masters(bad).err().unwrap().to_string().contains("s3cret"));
        }
    }
}
