//! Makes one request of a read, and notes what came of it.

use super::Read;
use crate::mesos::error::ReadError;
use crate::mesos::failure::Failure;
use crate::mesos::reading::Reading;
use crate::mesos::request::Request;
use crate::mesos::visit::{MasterReply, is_passing_trouble};
use axum::http::StatusCode;
use ingest::{Endpoint, Fault, Refusal};

impl Read<'_, '_> {
    /// Tells whether a new body came.
    pub(super) async fn fetch(&mut self, endpoint: Endpoint) -> Result<bool, ReadError> {
        self.fetch_with(Request::json(endpoint), self.earlier).await
    }

    pub(super) async fn fetch_with(&mut self, request: Request, stand_in: Option<&Reading>) -> Result<bool, ReadError> {
        let failure = match self.try_fetch(&request).await? {
            Ok(has_come) => return Ok(has_come),
            Err(failure) => failure,
        };
        // If the master is gone, the rest would only wait as long each, and the read is no read at all.
        if failure.is_silence() {
            self.visit.confirm_leader().await?;
        }
        let refusal = match failure {
            Failure::BadReply(Fault::TooLarge { max_bytes }) => Refusal::TooLarge { max_bytes },
            failure => Refusal::Failed(failure.to_string()),
        };
        self.reading.refuse(request.endpoint, refusal, stand_in);
        Ok(false)
    }

    /// For a list without which there is no cluster, so that its failure is the whole read's.
    pub(super) async fn fetch_essential(&mut self, request: Request) -> Result<bool, ReadError> {
        self.try_fetch(&request).await?.map_err(|failure| self.visit.no_answer(failure))
    }

    /// Notes a body, or a refusal that would be the same next time.
    async fn try_fetch(&mut self, request: &Request) -> Result<Result<bool, Failure>, ReadError> {
        let endpoint = request.endpoint;
        let status = match self.visit.ask(request).await? {
            Ok(MasterReply::Body(body)) => {
                self.reading.store(endpoint, body, self.visit.cost_of(endpoint).unwrap_or_default());
                return Ok(Ok(true));
            }
            Ok(MasterReply::Status(status)) if is_passing_trouble(status) => {
                return Ok(Err(Failure::of_status(status)));
            }
            Ok(MasterReply::Status(status)) => status,
            Err(failure) => return Ok(Err(failure)),
        };
        let refusal = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Refusal::Forbidden { status: status.as_u16() },
            _ => Refusal::NotServed { status: status.as_u16() },
        };
        self.reading.refuse(endpoint, refusal, None);
        Ok(Ok(false))
    }
}
