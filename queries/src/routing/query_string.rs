//! The part of an address after the `?`.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct QueryString {
    pairs: Vec<(String, String)>,
}

/// New values for some keys. A key with none is taken out.
pub type Changes = Vec<(String, Vec<String>)>;

impl QueryString {
    pub fn parse(text: &str) -> Self {
        Self { pairs: form_urlencoded::parse(text.as_bytes()).into_owned().collect() }
    }

    pub fn pairs(&self) -> &[(String, String)] {
        &self.pairs
    }

    /// Those that are not empty.
    pub fn values(&self, key: &str) -> Vec<&str> {
        let wanted = self.pairs.iter().filter(|(name, value)| name == key && !value.is_empty());
        wanted.map(|(_, value)| value.as_str()).collect()
    }

    /// A key keeps its place, so that setting what is already there changes nothing.
    pub fn apply(&mut self, changes: &Changes) {
        for (key, values) in changes {
            let place = self.pairs.iter().position(|(name, _)| name == key).unwrap_or(self.pairs.len());
            self.pairs.retain(|(name, _)| name != key);
            self.pairs.splice(place..place, values.iter().map(|value| (key.clone(), value.clone())));
        }
    }
}

/// With its `?`, unless it is empty.
impl fmt::Display for QueryString {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.pairs.is_empty() {
            return Ok(());
        }
        write!(out, "?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish())
    }
}
