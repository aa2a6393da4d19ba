use super::address::{Address, Ensemble, MESOS_PORT};
use super::error::ZooKeeperFault;
use ingest::decode::addresses_in_zookeeper;
use itertools::Itertools;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_MASTERS: usize = 16;

/// Every address of every contender, the leader's first.
pub async fn masters(ensemble: &Ensemble, https: bool, timeout: Duration) -> Result<Vec<Address>, ZooKeeperFault> {
    let infos = match tokio::time::timeout(timeout.min(TIMEOUT), contenders(ensemble)).await {
        Ok(Ok(infos)) => infos,
        Ok(Err(zookeeper_client::Error::NoNode)) => return Err(ZooKeeperFault::NoPath),
        Ok(Err(error)) => return Err(ZooKeeperFault::Unreadable(error.to_string())),
        Err(_) => return Err(ZooKeeperFault::Timeout),
    };
    let addresses = infos.iter().flat_map(|info| addresses_in_zookeeper(&String::from_utf8_lossy(info)));
    let addresses = addresses.filter_map(|address| Address::new(https, &address, MESOS_PORT)).unique().collect_vec();
    if addresses.is_empty() { Err(ZooKeeperFault::NoMaster) } else { Ok(addresses) }
}

async fn contenders(ensemble: &Ensemble) -> Result<Vec<Vec<u8>>, zookeeper_client::Error> {
    let mut connector = zookeeper_client::Client::connector().with_fail_eagerly();
    if let Some(digest) = &ensemble.digest {
        connector = connector.with_auth("digest", digest.as_bytes());
    }
    let client = connector.connect(&ensemble.servers).await?;
    let names = client.list_children(&ensemble.path).await?;
    let mut infos = Vec::new();
    // The numbers are padded, so the lowest sorts first. A contender may leave between the two calls.
    for name in names.iter().filter(|name| name.starts_with("json.info_")).sorted().take(MOST_MASTERS) {
        infos.extend(client.get_data(&format!("{}/{name}", ensemble.path)).await.map(|(data, _)| data));
    }
    Ok(infos)
}
