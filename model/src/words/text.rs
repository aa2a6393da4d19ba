use super::{count, duration, utc};
use crate::cluster::{AgentId, Cluster, FrameworkId, RoleId, Timestamp, Window};
use serde::{Deserialize, Serialize};

/// A sentence that knows which of its words are agents, frameworks and roles, so that a page can link them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text(pub Vec<Span>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Span {
    Plain(String),
    Code(String),
    Agent(AgentId),
    Framework(FrameworkId),
    Role(RoleId),
    /// Or a job, by its name.
    Service(String),
    Time(Timestamp),
    /// What a task said as it ended, with the punctuation that leads to it. The sentence reads well without it.
    TaskMessage(String),
    /// Such as "14 more", with the things that it counts.
    Count(String, Members),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Members {
    Agents(Vec<AgentId>),
    Frameworks(Vec<FrameworkId>),
    Roles(Vec<RoleId>),
}

impl Members {
    /// If each item is just the name of one thing, and all are of one kind.
    fn of(items: &[Text]) -> Option<Self> {
        let names = || items.iter().map(|item| if let [only] = &item.0[..] { Some(only) } else { None });
        let agents = names().map(|name| if let Span::Agent(id) = name? { Some(*id) } else { None });
        let frameworks = names().map(|name| if let Span::Framework(id) = name? { Some(*id) } else { None });
        let roles = names().map(|name| if let Span::Role(id) = name? { Some(*id) } else { None });
        (agents.collect::<Option<_>>().map(Self::Agents))
            .or(frameworks.collect::<Option<_>>().map(Self::Frameworks))
            .or(roles.collect::<Option<_>>().map(Self::Roles))
    }
}

/// Joins strings, ids, spans and other texts into a [`Text`].
#[macro_export]
macro_rules! text {
    () => { $crate::words::Text::default() };
    ($($part:expr),* $(,)?) => {{
        let mut text = $crate::words::Text::default();
        $(text.push($part);)*
        text
    }};
}

/// How many items a sentence names before it counts the rest.
const NAMED: usize = 4;
/// A link can name this many things, and still pass through a proxy.
pub const MOST_LINKED: usize = 100;

impl Text {
    pub fn code(code: impl ToString) -> Self {
        Self(vec![Span::Code(code.to_string())])
    }

    pub fn push(&mut self, part: impl Into<Self>) {
        for span in part.into().0 {
            match (self.0.last_mut(), span) {
                (Some(Span::Plain(before)), Span::Plain(more)) => before.push_str(&more),
                (_, span) => self.0.push(span),
            }
        }
    }

    pub fn join<T: Into<Self>>(parts: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let mut text = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            text.push(if index == 0 { "" } else { separator });
            text.push(part);
        }
        text
    }

    /// "a, b and c", or "a, b, c and 5 more".
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::series(items, " and ")
    }

    pub(crate) fn either<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::series(items, " or ")
    }

    fn series<T: Into<Self>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> Self {
        let mut items = items.into_iter();
        let mut named: Vec<Self> = items.by_ref().take(NAMED - 1 + MOST_LINKED).map(Into::into).collect();
        if named.len() > NAMED {
            let (rest, beyond) = (named.split_off(NAMED - 1), items.count());
            let words = format!("{} more", count(rest.len() + beyond));
            named.push(match Members::of(&rest) {
                Some(members) if beyond == 0 => Span::Count(words, members).into(),
                _ => words.into(),
            });
        }
        match named.pop() {
            Some(last) if !named.is_empty() => text![Self::join(named, ", "), conjunction, last],
            last => last.unwrap_or_default(),
        }
    }

    /// One after the other. Any may be empty.
    pub fn sentences(all: impl IntoIterator<Item = Self>) -> Self {
        Self::join(all.into_iter().filter(|one| !one.is_empty()), " ")
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// With a capital, if it starts with a word of ours and not with a name.
    pub fn capitalized(mut self) -> Self {
        if let Some(Span::Plain(words)) = self.0.first_mut()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        self
    }

    pub fn plain(&self, cluster: &Cluster) -> String {
        let mut line = String::new();
        for span in &self.0 {
            match span {
                Span::Plain(words)
                | Span::Service(words)
                | Span::Code(words)
                | Span::TaskMessage(words)
                | Span::Count(words, _) => line.push_str(words),
                Span::Agent(agent) => line.push_str(cluster.hostname(*agent)),
                Span::Framework(framework) => line.push_str(&cluster.frameworks[*framework].label),
                Span::Role(role) => line.push_str(&cluster.roles[*role].name),
                Span::Time(time) => line.push_str(&utc(*time)),
            }
        }
        line
    }
}

impl Window {
    /// "in 24 h, for 2 h".
    pub fn say(&self) -> Text {
        let length =
            self.duration_ms.map_or(", with no end".to_owned(), |length| format!(", for {}", duration(length)));
        text![self.start.map_or("at no set time".into(), |start| Text::from(Span::Time(start))), length]
    }
}

impl Cluster {
    /// A sentence, if the agent is in a maintenance window.
    pub fn say_maintenance(&self, agent: AgentId) -> Option<Text> {
        let window = self.windows.get(self.agents[agent].window? as usize)?;
        Some(text![
            agent,
            " has a maintenance window (",
            window.say(),
            "), and a scheduler may decline its offers for that."
        ])
    }
}

/// A fault's message, which is written to follow a colon, as a sentence of its own.
pub fn sentence(message: &str) -> String {
    let (first, rest) = message.split_once(' ').unwrap_or((message, ""));
    // A message may start with an address or a file's name.
    let is_word = first.chars().all(|letter| letter.is_ascii_lowercase());
    let first = first.split_at_checked(1).filter(|_| is_word).map_or(first.to_owned(), |(a, b)| a.to_uppercase() + b);
    format!("{first} {rest}").trim_end_matches([' ', '.']).to_owned() + if message.ends_with('…') { "" } else { "." }
}

impl From<Span> for Text {
    fn from(span: Span) -> Self {
        Self(vec![span])
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        if words.is_empty() { Self::default() } else { Span::Plain(words).into() }
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

macro_rules! text_from_id {
    ($($id:ty => $span:ident),*) => {$(
        impl From<$id> for Text {
            fn from(id: $id) -> Self {
                Span::$span(id).into()
            }
        }
    )*};
}
text_from_id!(AgentId => Agent, FrameworkId => Framework, RoleId => Role);
