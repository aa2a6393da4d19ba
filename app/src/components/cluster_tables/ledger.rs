use itertools::Itertools;
use logic::look::Tone;
use logic::look::{Bar, Paint};
use logic::page_text::PageSpan;
use logic::picture::{Trouble, Troubles};
use logic::table::{Cell, Table};
use model::cluster::{CPUS, Milli, NameId, Origin, Part};
use model::order::Ordered;
use model::rollups::{Balance, Entry, Volume};
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, exact};

/// `sorted_by` is the resource by which the columns of several amounts sort.
pub fn ledger_table(snapshot: &Snapshot, entries: Vec<Entry>, sorted_by: Option<NameId>) -> Table {
    let (sorted_by, knows_use) = (sorted_by.unwrap_or(CPUS), snapshot.cluster.knows_reservation_use());
    let balance = |snapshot: &Snapshot, entry: &Entry| Balance::of(&snapshot.cluster, [entry]);
    let troubles = Troubles::new(snapshot);
    let worst_first = entries.into_iter().ordered_by_key(|entry| troubles.rank(entry)).collect_vec();
    let has_troubles = worst_first.first().is_some_and(|entry| troubles.of(snapshot, entry).is_some());
    Table::of(snapshot, worst_first, |snapshot, entry: &Entry| entry.key(&snapshot.cluster))
        .name("agent", "Agent", 10, |snapshot, entry| Cell::agent(snapshot, Some(entry.agent)))
        .text("role", "Role", 9, |snapshot, entry| Cell::prose(snapshot, entry.lineage(&snapshot.cluster)))
        .name("trouble", "Trouble", 6, move |snapshot, entry| match troubles.of(snapshot, entry) {
            Some((trouble, _)) => {
                Cell::badge(if trouble == Trouble::Leaked { Tone::Bad } else { Tone::Warn }, trouble.label())
            }
            None => Cell::default(),
        })
        .only_if(has_troubles)
        .not_in_file()
        .name("kind", "Kind", 5, |snapshot, entry| Cell::plain(entry.reservation(&snapshot.cluster).origin.label()))
        .text("principal", "Principal", 8, |snapshot, entry| match entry.reservation(&snapshot.cluster).origin {
            Origin::Static => Cell::muted("none"),
            _ => detail(snapshot, entry.principal(&snapshot.cluster).unwrap_or_default().into()),
        })
        .text("labels", "Labels", 11, |snapshot, entry| {
            detail(snapshot, Text::join(entry.labels(&snapshot.cluster).iter().map(Text::code), " "))
        })
        .text("volumes", "Volumes", 9, |snapshot, entry| {
            let volumes = entry.volumes(&snapshot.cluster);
            detail(snapshot, Text::join(volumes.iter().map(|volume| say_volume(snapshot, volume)), ", "))
        })
        .text("reserved", "Reserved", 12, move |snapshot, entry| {
            reserved(snapshot, &balance(snapshot, entry), sorted_by)
        })
        .filed_by_resource("reserved", move |snapshot, entry, name| {
            Cell::amount(name, Some(balance(snapshot, entry).total.get(name)))
        })
        .text("idle", "Idle", 12, move |snapshot, entry| match knows_use {
            true => idle(snapshot, &balance(snapshot, entry), sorted_by),
            false => Cell::unknown(),
        })
        .filed_by_resource("idle", move |snapshot, entry, name| {
            Cell::amount(name, knows_use.then(|| balance(snapshot, entry).idle.get(name)))
        })
        .text("used_by", "Used by", 7, |snapshot, entry| match snapshot.cluster.knows(Part::Tasks) {
            true => detail(snapshot, Text::list(entry.users(&snapshot.cluster))),
            false => Cell::unknown(),
        })
        .text("can_be_offered_to", "Can be offered to", 10, |snapshot, entry| {
            Cell::prose(snapshot, entry.say_takers(&snapshot.cluster))
        })
        .slow()
        .hosts(|_, entry| vec![entry.agent])
        .build()
}

fn balance_bar(balance: &Balance, name: NameId, whole: Milli) -> Bar {
    Bar::new([(Paint::Used, balance.used.get(name)), (Paint::ReservedIdle, balance.idle.get(name))], whole)
}

fn detail(snapshot: &Snapshot, text: Text) -> Cell {
    match text.is_empty() {
        true if snapshot.cluster.knows(Part::ReservationDetail) => Cell::muted("none"),
        true => Cell::unknown(),
        false => Cell::prose(snapshot, text),
    }
}

fn say_volume(snapshot: &Snapshot, volume: &Volume) -> Text {
    let traits =
        [volume.shared.then_some("shared"), (!volume.in_use).then_some("idle")].into_iter().flatten().join(", ");
    text![
        Text::code(&snapshot.cluster.texts[volume.name]),
        if traits.is_empty() { traits } else { format!(" ({traits})") }
    ]
}

fn reserved(Snapshot { cluster, .. }: &Snapshot, Balance { total, .. }: &Balance, sorted_by: NameId) -> Cell {
    let title =
        total.iter().map(|(name, amount)| format!("{} {}", exact(name, amount), cluster.noun_of(name))).join(", ");
    Cell::sentence(PageSpan::Titled { text: cluster.say_all(total), title }.into()).valued(total.get(sorted_by) as f64)
}

fn idle(snapshot: &Snapshot, balance: &Balance, sorted_by: NameId) -> Cell {
    let said = match (balance.used.is_empty(), balance.idle.is_empty()) {
        (true, _) => "all of it".to_owned(),
        (_, true) => "none".to_owned(),
        _ => snapshot.cluster.say_all(&balance.idle),
    };
    let (name, whole) = balance.total.iter().next().unwrap_or((sorted_by, 0));
    Cell::plain(said).valued(balance.idle.get(sorted_by) as f64).with_bar(balance_bar(balance, name, whole))
}
