use crate::mesos::Credentials;

/// Who has made a request.
#[derive(Clone, Default)]
pub struct Identity {
    pub name: Option<String>,
    /// Present where the master is read as this person.
    pub login: Option<Credentials>,
    /// The cookie's value.
    pub session: Option<String>,
}
