//! What a change would do to each framework role.

use logic::look::Tone;
use logic::table::{Cell, Table};
use model::cluster::{CPUS, MEM};
use model::gates::Yield;
use model::plan::Effect;
use model::snapshot::Snapshot;
use model::words::{count, figure};
use queries::links;

pub fn effects_table(snapshot: &Snapshot, effects: Vec<Effect>) -> Table {
    let key = |Snapshot { cluster, .. }: &Snapshot, one: &Effect| {
        format!("{} {}", cluster.frameworks[one.framework].id, cluster.roles[one.role].name)
    };
    Table::of(snapshot, effects, key)
        .name("framework", "Framework", 10, |snapshot, one| Cell::prose(snapshot, one.framework))
        .name("role", "Role", 9, |snapshot, one| Cell::prose(snapshot, one.role))
        .name("effect", "Effect", 11, |_, one| verdict(one))
        .name("useful_agents", "Useful agents", 8, |_, one| {
            both(one, |side| count(side.agents)).valued(one.after.agents as f64)
        })
        .name("cpus", "CPU in reach", 9, |_, one| {
            both(one, |side| figure(CPUS, side.cpus)).valued(one.after.cpus as f64)
        })
        .name("mem", "Memory in reach", 12, |_, one| {
            both(one, |side| figure(MEM, side.mem)).valued(one.after.mem as f64)
        })
        .name("now", "Now", 8, |snapshot, one| {
            Cell::plain(if one.is_asking { "asking" } else { "not asking" }).linked(links::exclusions(
                &snapshot.cluster,
                one.framework,
                one.role,
            ))
        })
        .not_on_phones()
        .when_empty("No framework is subscribed to a role.")
        .build()
}

fn verdict(effect: &Effect) -> Cell {
    let (tone, label) = match () {
        () if effect.is_left_out() => (Tone::Bad, "Can start no task"),
        () if effect.loses() => (Tone::Warn, "Has less"),
        () if effect.gains() => (Tone::Good, "Has more"),
        () => (Tone::Plain, "No change"),
    };
    Cell::badge(tone, if effect.is_sure { label.to_owned() } else { format!("{label}, uncertain") })
}

fn both(effect: &Effect, say: impl Fn(Yield) -> String) -> Cell {
    match (say(effect.before), say(effect.after)) {
        (before, after) if before == after => Cell::muted(before),
        (before, after) => Cell::plain(format!("{before} → {after}")),
    }
}
