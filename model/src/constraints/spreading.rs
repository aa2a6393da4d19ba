//! How many instances Marathon's constraints let start. That can depend on the order of the offers, so all are tried.

use super::marathon::{Judge, Limit, Placed};
use crate::cluster::AgentId;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

/// In counters looked at. Beyond the first, only one order is followed, and beyond the second not even that.
const WORK_ON_ALL_ORDERS: usize = 2_000_000;
const WORK_ON_ONE_ORDER: usize = 100_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Starts {
    /// In the worst order of offers, and in the best.
    pub least: u64,
    pub most: u64,
    /// If not, the orders were too many to try, and both are of one of them.
    pub is_sure: bool,
}

/// Agents that are in the same group of each constraint, and so can stand in for each other.
struct Cell {
    groups: Vec<usize>,
    room: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    taken: Vec<u32>,
    placed: Vec<Placed>,
}

struct Search {
    limits: Vec<Limit>,
    cells: Vec<Cell>,
}

/// How many instances one agent can take, whatever the others take.
pub fn room_under(judges: &[Judge], agent: AgentId, room: u64) -> u64 {
    let left = judges.iter().filter_map(|judge| match judge.limit? {
        Limit::AtMost(most) => Some((most as u64).saturating_sub(judge.placed.0[judge.group(agent)?].into())),
        _ => None,
    });
    left.fold(room, u64::min)
}

/// `places` are the agents that pass by their values, each with how many instances it has room for.
pub fn starts(judges: &[Judge], places: impl Iterator<Item = (AgentId, u64)>, wanted: u64) -> Starts {
    let is_shared = |judge: &&Judge| {
        judge.limit.is_some_and(|limit| !matches!(limit, Limit::AtMost(_)) || !judge.has_an_agent_for_each_group())
    };
    let shared: Vec<&Judge> = judges.iter().filter(is_shared).collect();
    let mut cells: IndexMap<Vec<usize>, u64, FixedState> = IndexMap::default();
    for (agent, room) in
        places.map(|(agent, room)| (agent, room_under(judges, agent, room))).filter(|&(_, room)| room > 0)
    {
        let sum = cells.entry(shared.iter().filter_map(|judge| judge.group(agent)).collect()).or_default();
        *sum = sum.saturating_add(room);
    }
    let search = Search {
        limits: shared.iter().filter_map(|judge| judge.limit).collect(),
        cells: cells.into_iter().map(|(groups, room)| Cell { groups, room }).collect(),
    };
    let first =
        State { taken: vec![0; search.cells.len()], placed: shared.iter().map(|judge| judge.placed.clone()).collect() };
    match search.in_any_order(&first, wanted) {
        Some(number) => Starts { least: number, most: number, is_sure: true },
        None => search.in_every_order(first, wanted),
    }
}

impl Search {
    /// Where the order plainly makes no difference.
    fn in_any_order(&self, state: &State, wanted: u64) -> Option<u64> {
        let here = |cell: &Cell| u64::from(state.placed[0].0[cell.groups[0]]);
        let sum = |room: &dyn Fn(&Cell) -> u64| self.cells.iter().map(room).fold(0, u64::saturating_add).min(wanted);
        match self.limits[..] {
            [] => Some(sum(&|cell| cell.room)),
            [Limit::AtMost(most)] => Some(sum(&|cell| cell.room.min((most as u64).saturating_sub(here(cell))))),
            // A value that is not in use is always taken.
            [Limit::Even(_)] => Some(sum(&|cell| (here(cell) == 0).into())).filter(|&unused| unused == wanted),
            _ => None,
        }
    }

    fn open_cells(&self, state: &State) -> impl Iterator<Item = usize> {
        let overall: Vec<_> =
            self.limits.iter().zip(&state.placed).map(|(limit, placed)| limit.overall(&placed.0)).collect();
        (0..self.cells.len()).filter(move |&place| {
            let Cell { groups, room } = &self.cells[place];
            let admits = |at: usize| self.limits[at].admits(state.placed[at].0[groups[at]] as usize, overall[at]);
            u64::from(state.taken[place]) < *room && (0..groups.len()).all(admits)
        })
    }

    fn take(&self, state: &mut State, place: usize) {
        state.taken[place] += 1;
        state.placed.iter_mut().zip(&self.cells[place].groups).for_each(|(placed, &group)| placed.0[group] += 1);
    }

    /// One instance after another, with every state that so many can leave.
    fn in_every_order(&self, first: State, wanted: u64) -> Starts {
        let size = 1 + first.taken.len() + first.placed.iter().map(|placed| placed.0.len()).sum::<usize>();
        let (mut states, mut least, mut work) = (IndexSet::<State, FixedState>::from_iter([first]), wanted, 0);
        for started in 0..wanted {
            let mut next = IndexSet::default();
            for state in &states {
                let open: Vec<usize> = self.open_cells(state).collect();
                work += size * (1 + open.len());
                if work > WORK_ON_ALL_ORDERS {
                    let most = started
                        + self.in_one_order(state.clone(), (wanted - started).min((WORK_ON_ONE_ORDER / size) as u64));
                    return Starts { least: least.min(most), most, is_sure: least < wanted };
                }
                least = if open.is_empty() { least.min(started) } else { least };
                next.extend(open.into_iter().map(|place| {
                    let mut later = state.clone();
                    self.take(&mut later, place);
                    later
                }));
            }
            if next.is_empty() {
                return Starts { least, most: started, is_sure: true };
            }
            states = next;
        }
        Starts { least, most: wanted, is_sure: true }
    }

    fn in_one_order(&self, mut state: State, wanted: u64) -> u64 {
        for started in 0..wanted {
            let Some(place) = self.open_cells(&state).next() else { return started };
            self.take(&mut state, place);
        }
        wanted
    }
}
