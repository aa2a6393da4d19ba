//! The files of one sandbox. Nothing of them is kept.

use super::client::own_path;
use super::client::{Agents, Caller};
use super::error::AgentError;
use ingest::agent_replies::{self, Piece};
use model::tasks::{FileEntry, LogPiece, Sandbox};
use model::tasks::{LogMatches, LogSearch, MOST_SEARCHED_BYTES};
use reqwest::Response;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

/// The most that an agent gives at once.
const PIECE_BYTES: u64 = 64 << 10;
const LONGEST_SEARCH: Duration = Duration::from_secs(15);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(3600);

impl Agents {
    /// Folders first.
    pub async fn list(
        &self,
        caller: Caller<'_>,
        sandbox: &Sandbox,
        folder: &str,
    ) -> Result<Vec<FileEntry>, AgentError> {
        let path = self.path(caller, sandbox, folder).await?;
        let reply =
            self.read(caller, sandbox.agent, "/files/browse", &[("path", &path)]).await.map_err(blame(sandbox))?;
        let mut files = agent_replies::files(&reply)?;
        files.sort_by(|a, b| (!a.is_folder, &a.name).cmp(&(!b.is_folder, &b.name)));
        Ok(files)
    }

    /// Without a start, or with one beyond a file that has been cut short, the piece ends at `to` or at the end.
    pub async fn piece(
        &self,
        caller: Caller<'_>,
        sandbox: &Sandbox,
        file: &str,
        from: Option<u64>,
        to: Option<u64>,
    ) -> Result<LogPiece, AgentError> {
        let path = self.path(caller, sandbox, file).await?;
        let read = async |offset: &str, length: u64| -> Result<Piece, AgentError> {
            let query = [("path", &*path), ("offset", offset), ("length", &length.to_string())];
            Ok(agent_replies::piece(
                &self.read(caller, sandbox.agent, "/files/read", &query).await.map_err(blame(sandbox))?,
            )?)
        };
        let file_size = read("-1", 0).await?.offset;
        let end = to.unwrap_or(file_size).min(file_size);
        let from = from.filter(|&from| from <= end).unwrap_or(end.saturating_sub(PIECE_BYTES));
        let bytes =
            if from < end { read(&from.to_string(), (end - from).min(PIECE_BYTES)).await?.data } else { Vec::new() };
        Ok(LogPiece { from, bytes, file_size })
    }

    pub async fn download(&self, caller: Caller<'_>, sandbox: &Sandbox, file: &str) -> Result<Response, AgentError> {
        let path = self.path(caller, sandbox, file).await?;
        self.open(caller, sandbox.agent, "/files/download", &[("path", &path)], LONGEST_DOWNLOAD)
            .await
            .map_err(blame(sandbox))
    }

    /// It stops at its limit of bytes or of time, and tells how far it came.
    pub async fn search(
        &self,
        caller: Caller<'_>,
        sandbox: &Sandbox,
        file: &str,
        wanted: &str,
    ) -> Result<LogMatches, AgentError> {
        let (mut response, mut search) = (self.download(caller, sandbox, file).await?, LogSearch::new(wanted));
        let deadline = Instant::now() + LONGEST_SEARCH;
        while search.found.searched < MOST_SEARCHED_BYTES && Instant::now() < deadline {
            let Ok(chunk) = timeout_at(deadline, response.chunk()).await else { break };
            let Some(chunk) = chunk? else { break };
            search.take(&chunk);
        }
        Ok(search.found)
    }

    /// If the agent does not tell the real folder of a pod, its files but for its volumes are still in reach.
    async fn path(&self, caller: Caller<'_>, sandbox: &Sandbox, within: &str) -> Result<String, AgentError> {
        let Some(run) = &sandbox.run else { return Ok(sandbox.path(None, within)?) };
        let key = (caller.cluster.mesos_id(sandbox.agent).to_owned(), run.clone());
        let real = match self.folders.get(&key) {
            Some(known) => known,
            None => {
                match self.read(caller, sandbox.agent, &own_path(caller.cluster, sandbox.agent, "state")?, &[]).await {
                    Ok(state) => self.folders.get_with(key, || agent_replies::folder_of(run, &state).ok().flatten()),
                    Err(_) if run.container.is_none() => None,
                    Err(error) => return Err(error),
                }
            }
        };
        Ok(sandbox.path(real.as_deref(), within)?)
    }
}

fn blame(sandbox: &Sandbox) -> impl Fn(AgentError) -> AgentError {
    |error| {
        if sandbox.has_ended && matches!(error, AgentError::Forbidden(403)) { AgentError::EndedSandbox } else { error }
    }
}
