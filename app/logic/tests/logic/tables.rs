use crate::recordings::load;
use model::cluster::{AgentId, CPUS, MEM};
use model::pace::at_once;
use model::snapshot::Snapshot;
use offerscope_app_logic::table::{Arrangement, Cell, Rows, Table};
use queries::routing::QueryString;
use std::sync::Arc;

/// `host_title` stands for a heading that has been reworded.
fn agents(host_title: &str) -> Arc<Table> {
    let (snapshot, _) = load("showcase");
    let total = |Snapshot { cluster, .. }: &Snapshot, &id: &AgentId| cluster.sum(cluster.agents[id].total);
    let rows: Vec<_> = snapshot.cluster.agents.indices().collect();
    let table = Table::of(&snapshot, rows, |snapshot, &id: &AgentId| snapshot.cluster.mesos_id(id).to_owned())
        .name("host", host_title, 10, |snapshot, &id| Cell::prose(snapshot, id))
        .resource(MEM, "total", move |snapshot, id| Cell::amount(MEM, Some(total(snapshot, id).get(MEM))))
        .text("has", "Has", 20, move |snapshot, id| {
            Cell::plain(snapshot.cluster.say(CPUS, total(snapshot, id).get(CPUS)))
        })
        .slow()
        .filed_by_resource("", move |snapshot, id, name| Cell::amount(name, Some(total(snapshot, id).get(name))))
        .name("id", "Id", 20, |snapshot, &id| Cell::plain(snapshot.cluster.mesos_id(id)))
        .optional()
        .hosts(|_, &id| vec![id])
        .totalling(move |snapshot, id| total(snapshot, id).only(|name| name == CPUS));
    Arc::new(table.build())
}

fn arranged(table: &Arc<Table>, query: &str) -> Rows {
    let arrangement = Arrangement::read(&QueryString::parse(query), "");
    at_once(async |pace| Rows::arrange(table.clone(), arrangement, pace).await)
}

fn hosts(rows: &Rows) -> Vec<String> {
    rows.hostnames().lines().map(|host| host.replace(".example.com", "")).collect()
}

#[test]
fn a_link_sorts_by_the_same_column_after_its_heading_is_reworded() {
    assert_eq!(hosts(&arranged(&agents("Machine"), "sort=-host"))[..2], ["web-8", "web-7"]);
    assert_eq!(hosts(&arranged(&agents("Host"), "sort=memory_total"))[0], "tiny-1");
}

#[test]
fn a_filter_finds_numbers_and_slow_columns_but_not_hidden_ones() {
    let table = agents("Host");
    let tiny = arranged(&table, "q=tiny").drawn(0..1).remove(0);
    let [_, memory, cpus] = [0, 1, 2].map(|column| tiny.cells[column].sentence.spoken());
    for words in [memory, cpus] {
        assert!(hosts(&arranged(&table, &format!("q={words}"))).contains(&"tiny-1".to_owned()), "{words}");
    }
    assert!(arranged(&table, &format!("q={}", tiny.key)).is_empty());
    assert!(hosts(&arranged(&table, &format!("q={}&columns=id", tiny.key))).contains(&"tiny-1".to_owned()));
}

#[test]
fn the_total_is_of_the_rows_that_are_shown() {
    let table = agents("Host");
    let one = arranged(&table, "q=gpu-1");
    assert_eq!(one.total, Some(one.drawn(0..1)[0].cells[2].sentence.spoken()));
    assert_ne!(one.total, arranged(&table, "").total);
}

#[test]
fn a_file_has_numbers_in_place_of_prose_and_units_in_its_headings() {
    let rows = arranged(&agents("Host"), "q=tiny");
    let csv = at_once(async |pace| rows.csv(pace).await);
    let lines: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(lines[0][..5], ["Host", "Memory total (MB)", "CPU", "Memory (MB)", "Disk (MB)"]);
    assert_eq!(lines[1][..2], ["tiny-1.example.com", "2048"]);
    assert!(lines[1][2].parse::<f64>().unwrap() > 0.0);
}

#[test]
fn a_row_keeps_its_key_wherever_it_is_sorted_to() {
    let table = agents("Host");
    let (rising, falling) = (arranged(&table, "sort=host").drawn(0..19), arranged(&table, "sort=-host").drawn(0..19));
    assert_eq!((&rising[0].key, &rising[0].cells), (&falling[18].key, &falling[18].cells));
}

#[test]
fn a_column_is_toggled_by_its_id() {
    let mut query = QueryString::parse("work-columns=id");
    query.apply(&Arrangement::read(&query, "work-").toggling("work-", "memory_total"));
    assert_eq!(query.to_string(), "?work-columns=id%2Cmemory_total");
    query.apply(&Arrangement::read(&query, "work-").toggling("work-", "id"));
    assert_eq!(query.to_string(), "?work-columns=memory_total");
}
