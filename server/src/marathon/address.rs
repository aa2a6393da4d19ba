//! Reads `--marathon` as people type and paste it. No error repeats the text, which may hold a password.

use crate::mesos::Address;
use anyhow::{Context, bail, ensure};
use ingest::marathon::MOST_MARATHONS;
use itertools::Itertools;

const MARATHON_PORT: u16 = 8080;

pub fn parse_all(lists: &[String]) -> anyhow::Result<Vec<Address>> {
    let items = lists
        .iter()
        .flat_map(|list| list.split(|c: char| c == ',' || c.is_whitespace()))
        .filter(|item| !item.is_empty());
    let addresses: Vec<Address> = items.map(parse).try_collect()?;
    ensure!(addresses.len() <= MOST_MARATHONS, "--marathon takes at most {MOST_MARATHONS} addresses");
    Ok(addresses.into_iter().unique().collect())
}

fn parse(item: &str) -> anyhow::Result<Address> {
    let (https, usual_port, rest) = match item.split_once("://") {
        None => (false, MARATHON_PORT, item),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => (false, 80, rest),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => (true, 443, rest),
        Some(_) => bail!("--marathon takes http:// and https:// addresses. Give saved replies as part of SOURCE"),
    };
    // A URL copied from Marathon's own pages ends in a fragment.
    let place = rest.split("/#").next().unwrap_or_default();
    ensure!(
        !place.contains('@'),
        "--marathon holds a login, which other users can see in the process list. Put it in a file for --marathon-credentials"
    );
    let place = place.split(['?', '#']).next().unwrap_or_default();
    let (host, path) = place.split_once('/').unwrap_or((place, ""));
    let mut segments =
        path.split('/').filter(|segment| !segment.is_empty()).take_while(|&segment| segment != "v2").collect_vec();
    segments.pop_if(|last| *last == "ui");
    let address = Address::new(https, host, usual_port)
        .context("--marathon takes addresses such as http://marathon-1:8080. Give saved replies as part of SOURCE")?;
    Ok(Address { prefix: segments.iter().map(|segment| format!("/{segment}")).collect(), ..address })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_it_is_pasted() {
        let cases = [
            ("m1", "http://m1:8080"),
            ("M1:80/", "http://m1:80"),
            ("http://m1:8080/ui/#/apps/%2Fshop", "http://m1:8080"),
            ("http://m1:8080/v2/apps?embed=apps.tasks", "http://m1:8080"),
            ("HTTPS://dcos/service/marathon-user/", "https://dcos:443/service/marathon-user"),
        ];
        for (typed, meant) in cases {
            assert_eq!(parse(typed).unwrap().to_string(), meant);
        }
        assert_eq!(parse_all(&["a, b".to_owned(), "a:8080".to_owned()]).unwrap().len(), 2);
    }

    #[test]
    fn a_password_is_refused_and_not_repeated() {
        for typed in
            ["http://me:hunter2@m1", "me:hunter2@m1:8080", "zk://me:hunter2@zk/marathon", "http://me:hun/ter2@m1"]
        {
            assert!(!format!("{:#}", parse(typed).unwrap_err()).contains("ter2"));
        }
    }
}
