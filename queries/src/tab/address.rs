//! Where a tab fetches what the server has of one moment. None has the base path.

use super::clusters::ClustersQuery;
use super::server::{ReadLog, ServerQuery};
use model::moment::Moment;
use model::wire::to_hex;

pub fn cluster(moment: Moment) -> String {
    address("cluster", None, moment)
}

pub fn tasks(moment: Moment) -> String {
    address("tasks", None, moment)
}

pub fn archive(moment: Moment, is_anonymous: bool) -> String {
    address("snapshot", is_anonymous.then(|| "anonymize=1".to_owned()), moment)
}

pub fn answer<Q: ServerQuery>(query: &Q, moment: Moment) -> String {
    address(&format!("answer/{}", Q::NAME), Some(format!("query={}", to_hex(query))), moment)
}

/// Below the root of the server.
pub fn clusters(query: &ClustersQuery) -> String {
    address("clusters", Some(format!("query={}", to_hex(query))), Moment::Latest)
}

/// The whole of the file that the query reads a piece of.
pub fn file(query: &ReadLog) -> String {
    address("file", Some(format!("query={}", to_hex(query))), Moment::Latest)
}

fn address(name: &str, flag: Option<String>, moment: Moment) -> String {
    let at = (moment != Moment::Latest).then(|| format!("at={moment}"));
    match flag.into_iter().chain(at).collect::<Vec<_>>().join("&") {
        none if none.is_empty() => format!("/api/{name}"),
        query => format!("/api/{name}?{query}"),
    }
}
