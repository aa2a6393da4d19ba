//! A support bundle has a folder for each master and agent. This finds the leader's replies among them.

use crate::endpoint::Endpoint;
use crate::wire::json::{Number, Str, at};
use itertools::Itertools;
use model::words::plural;
use std::collections::BTreeSet;

/// A reply, and the file that it was in.
pub struct Found {
    pub file: String,
    pub endpoint: Endpoint,
    pub text: String,
}

pub struct Bundle {
    /// `None` if only standbys have a folder.
    leader: Option<String>,
    masters: BTreeSet<String>,
    agents: BTreeSet<String>,
}

pub fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// As DC/OS names them.
pub fn is_agent_folder(folder: &str) -> bool {
    let address = folder.strip_suffix("_agent").or(folder.strip_suffix("_agent_public"));
    address.is_some_and(|address| address.ends_with(|c: char| c.is_ascii_digit()))
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', ' ']).next().unwrap_or(path)
}

impl Found {
    /// That of its machine. A recording keeps each reply under its endpoint's path.
    fn folder(&self) -> &str {
        self.file.strip_suffix(&format!("/{}.json", self.endpoint.name())).unwrap_or_else(|| folder_of(&self.file))
    }

    /// A standby answers these itself, and sends other requests on to the leader.
    fn is_about_its_machine(&self) -> bool {
        matches!(self.endpoint, Endpoint::Flags | Endpoint::Metrics | Endpoint::Version | Endpoint::ConstraintsDebug)
    }

    fn is_elected(&self) -> Option<bool> {
        let metrics = Some(&self.text).filter(|_| self.endpoint == Endpoint::Metrics)?;
        Some(at::<Option<Number>>(metrics, &["master/elected"]).ok()??.0 > 0.0)
    }
}

impl Bundle {
    /// `agents` are the folders that hold an agent's reply. `None` if nothing marks the files as one bundle.
    pub fn of(found: &[Found], mut agents: BTreeSet<String>) -> Option<Self> {
        let could_be_an_agents = |one: &&Found| matches!(one.endpoint, Endpoint::Version | Endpoint::GetOperations);
        let masters: BTreeSet<String> =
            found.iter().filter(|one| !could_be_an_agents(one)).map(|one| one.folder().to_owned()).collect();
        agents.retain(|folder| !masters.contains(folder));
        let folders =
            |elected| found.iter().filter(move |one| one.is_elected() == Some(elected)).map(Found::folder).unique();
        let has_standby = folders(false).next().is_some() && masters.len() > 1;
        let is_named = masters.iter().any(|folder| folder.ends_with("_master"));
        if masters.is_empty() || !(is_named || has_standby || !agents.is_empty()) {
            return None;
        }
        let leader = match folders(true).at_most_one().ok()? {
            Some(elected) => Some(elected),
            None => named_by_state(found, &masters).or(masters.iter().exactly_one().ok().map(String::as_str)),
        };
        let leader = leader.filter(|leader| !folders(false).contains(leader)).map(str::to_owned);
        (leader.is_some() || is_named || has_standby).then_some(Self { leader, masters, agents })
    }

    pub fn is_leaders(&self, file: &str) -> bool {
        self.leader.as_deref() == Some(folder_of(file))
    }

    /// The leader's own replies, and for those that it lacks, another master's copy. Also gives a note that says so.
    pub fn choose(&self, found: Vec<Found>) -> (Vec<Found>, String) {
        let (mut chosen, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|one| self.leader.as_deref() == Some(one.folder()));
        let is_state = |one: &Found| matches!(one.endpoint, Endpoint::State | Endpoint::GetState);
        let own = chosen.len();
        let mut do_states_differ = false;
        for other in others.into_iter().filter(|one| !one.is_about_its_machine() && self.masters.contains(one.folder()))
        {
            match chosen.iter().find(|one| one.endpoint == other.endpoint) {
                Some(taken) => do_states_differ |= is_state(taken) && taken.text != other.text,
                None => chosen.push(other),
            }
        }
        let of_leader = self.leader.iter().map(|folder| format!("the leader's replies in {}", base_name(folder)));
        let copies = chosen[own..].iter().map(|one| format!("{} from {}", one.endpoint, base_name(one.folder())));
        let mut note = format!("This is a bundle. Used {}.", of_leader.chain(copies).join(", and "));
        let rest =
            [(self.masters.len() - usize::from(self.leader.is_some()), "other master"), (self.agents.len(), "agent")];
        let rest =
            rest.into_iter().filter(|&(number, _)| number > 0).map(|(number, noun)| plural(number, noun)).join(" and ");
        if !rest.is_empty() {
            note += &format!(" Left out the files of {rest}.");
        }
        if do_states_differ {
            note += " The masters' copies of the state differ, as they were saved at different times.";
        }
        (chosen, note)
    }
}

/// The folder that has the leader's address or hostname in its name.
fn named_by_state<'a>(found: &[Found], masters: &'a BTreeSet<String>) -> Option<&'a str> {
    let state = &found.iter().find(|one| one.endpoint == Endpoint::State)?.text;
    let (pid, hostname) = (at::<Str>(state, &["pid"]).ok()?, at::<Str>(state, &["hostname"]).ok());
    let address = pid.split(['@', ':']).nth(1)?;
    let is_leader = |folder: &&String| {
        base_name(folder).split('_').any(|word| word == address || hostname.as_deref() == Some(word))
    };
    masters.iter().find(is_leader).map(String::as_str)
}
