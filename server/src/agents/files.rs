//! The files of one sandbox. Nothing of them is kept.

use super::client::{Agents, Caller};
use super::error::AgentError;
use ingest::agent_replies::{self, Piece};
use model::tasks::{FileEntry, LogPiece, Sandbox};
use reqwest::Response;
use std::time::Duration;

/// The most that an agent gives at once.
const PIECE_BYTES: u64 = 64 << 10;
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(3600);

impl Agents {
    /// Folders first.
    pub async fn list(
        &self,
        caller: Caller<'_>,
        sandbox: &Sandbox,
        folder: &str,
    ) -> Result<Vec<FileEntry>, AgentError> {
        let reply = self.read(caller, sandbox.agent, "/files/browse", &[("path", &sandbox.path(folder)?)]).await?;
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
        let path = sandbox.path(file)?;
        let read = async |offset: &str, length: u64| -> Result<Piece, AgentError> {
            let query = [("path", &*path), ("offset", offset), ("length", &length.to_string())];
            Ok(agent_replies::piece(&self.read(caller, sandbox.agent, "/files/read", &query).await?)?)
        };
        let file_size = read("-1", 0).await?.offset;
        let end = to.unwrap_or(file_size).min(file_size);
        let from = from.filter(|&from| from <= end).unwrap_or(end.saturating_sub(PIECE_BYTES));
        let bytes =
            if from < end { read(&from.to_string(), (end - from).min(PIECE_BYTES)).await?.data } else { Vec::new() };
        Ok(LogPiece { from, bytes, file_size })
    }

    pub async fn download(&self, caller: Caller<'_>, sandbox: &Sandbox, file: &str) -> Result<Response, AgentError> {
        self.open(caller, sandbox.agent, "/files/download", &[("path", &sandbox.path(file)?)], LONGEST_DOWNLOAD).await
    }
}
