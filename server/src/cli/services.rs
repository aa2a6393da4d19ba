use super::args::Report;
use super::terminal::WARN;
use super::terminal::{BAD, Cell, DIM, Screen, note, note_unlisted_tasks, print_json, styled};
use itertools::Itertools;
use model::cluster::Part;
use model::cluster::{CPUS, Cluster, MEM};
use model::services::Scheduled;
use model::services::ServiceList;
use model::services::marathon_hint;
use model::words::{count, figure};
use queries::commands::Read;
use queries::commands::services::{Services, ServicesAnswer};

pub fn run(args: &Report<Services>) -> anyhow::Result<()> {
    let read = args.load()?;
    let (cluster, list) = (read.cluster(), args.query.find(&read)?);
    if args.json {
        print_json(&ServicesAnswer::of(cluster, list))?;
    } else {
        print(cluster, &list)?;
        if !cluster.coverage.has_marathon {
            note("Mesos does not know how many instances are wanted, nor a service that has never had a task.");
        }
    }
    let lack = cluster
        .coverage
        .why_missing(Part::Marathon)
        .map(|why| format!("{why}, so this may lack apps, or what they wait for."));
    lack.or_else(|| marathon_hint(cluster)).iter().for_each(|one| note(one));
    note_unlisted_tasks(read.cluster());
    Ok(())
}

fn print(cluster: &Cluster, list: &ServiceList) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    let titles = [
        "NAME",
        "KIND",
        "FRAMEWORK",
        "RUNNING",
        "WANTED",
        "HEALTHY",
        "RESTARTS (1 H)",
        "CPU",
        "MEMORY",
        "SPREAD",
        "NOW",
    ];
    screen.row(titles.map(|title| styled(DIM, title)))?;
    for service in &list.services {
        let if_known = |cell: Cell| if cluster.knows(Part::Tasks) { cell } else { "unknown".into() };
        let amount = |name| if_known(figure(name, service.amount(cluster.resource_name(name))).into());
        let known = |number: Option<usize>| Cell::from(number.map_or("unknown".to_owned(), count));
        screen.row([
            (&service.name).into(),
            service.kind.name().into(),
            (&service.framework.name).into(),
            known(service.running_if_known()),
            known(service.wanted()),
            known(service.healthy),
            if_known(if service.restarts > 0 { styled(BAD, count(service.restarts)) } else { "0".into() }),
            amount(CPUS),
            amount(MEM),
            service.spread.iter().map(|(place, number)| format!("{number} in {place}")).join(", ").into(),
            styled(WARN, service.scheduled.as_ref().and_then(Scheduled::activity).unwrap_or_default()),
        ])?;
    }
    screen.finish()
}
