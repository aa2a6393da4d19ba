use super::address::{Address, Ensemble};
use itertools::Itertools;
use model::decode::identify;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_MASTERS: usize = 16;

/// Every address of every contender, the leader's first. Fails with the end of a sentence.
pub fn masters(ensemble: &Ensemble, https: bool, timeout: Duration) -> Result<Vec<Address>, String> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?;
    let read = runtime.block_on(async { tokio::time::timeout(timeout.min(TIMEOUT), contenders(ensemble)).await });
    let infos = match read {
        Ok(Ok(infos)) => infos,
        Ok(Err(zookeeper_client::Error::NoNode)) => {
            return Err("has no such path. Use the one in the masters' --zk flag".to_owned());
        }
        Ok(Err(error)) => return Err(format!("cannot be read: {error}")),
        Err(_) => return Err("cannot be reached: ZooKeeper did not answer in time".to_owned()),
    };
    let addresses = infos
        .iter()
        .filter_map(|info| identify(str::from_utf8(info).ok()?).ok())
        .flat_map(|identity| identity.addresses);
    let addresses = addresses.filter_map(|address| Address::new(https, &address)).unique().collect_vec();
    if addresses.is_empty() {
        Err("lists no master: none is running, or none has been elected yet".to_owned())
    } else {
        Ok(addresses)
    }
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
        infos.extend(
            client.get_data(&format!("{}/{name}", ensemble.path.trim_end_matches('/'))).await.map(|(data, _)| data),
        );
    }
    Ok(infos)
}
